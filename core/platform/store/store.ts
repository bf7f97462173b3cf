// Everything that outlives the daemon, in Deno KV. A row is JSON, cut into parts at ["rows", table, id, part].

import { Buffer } from "node:buffer";
import { statSync } from "node:fs";
import pLimit from "p-limit";
import { messageOf, Refusal } from "../refusal.ts";
import { migrate, type Migration, MIGRATIONS } from "./migrations.ts";
import { Table } from "./table.ts";

/** The largest KV value. A transaction holds 800 KiB, which is therefore the largest row. */
const PART_BYTES = 64 * 1024;

const RECOVERY = "Unless the disk is full, restore it from a backup, or move it aside to start afresh";

type Tables = Map<string, Map<string, unknown>>;

export class Store implements AsyncDisposable {
  readonly #kv: Deno.Kv;
  readonly #tables: Tables;
  readonly #writes = pLimit(1);

  private constructor(kv: Deno.Kv, tables: Tables, readonly installationId: string) {
    this.#kv = kv;
    this.#tables = tables;
  }

  static async open(path: string, migrations: Migration[] = MIGRATIONS): Promise<Store> {
    let kv: Deno.Kv | undefined;
    try {
      // SQLite would take it for a new one.
      if (statSync(path, { throwIfNoEntry: false })?.size === 0) throw new Error("the file is empty");
      kv = await Deno.openKv(path);
      await migrate(kv, migrations);
      const installation = await kv.get<string>(["installation"]);
      return new Store(kv, await readTables(kv), String(installation.value));
    } catch (error) {
      kv?.close();
      const advice = error instanceof Refusal ? "" : `. ${RECOVERY}`;
      throw new Refusal("unavailable", `Cannot open the store "${path}", left as it is: ${messageOf(error)}${advice}`);
    }
  }

  table<T>(name: string): Table<T> {
    const rows = this.#tables.get(name) ?? new Map<string, unknown>();
    this.#tables.set(name, rows);
    return new Table(rows as Map<string, T>, (id, row) => {
      const json = Buffer.from(JSON.stringify(row) ?? "");
      return this.#writes(() => this.#replace(["rows", name, id], json));
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#writes(() => {});
    this.#kv.close();
  }

  async #replace(prefix: Deno.KvKey, json: Uint8Array): Promise<void> {
    try {
      const transaction = this.#kv.atomic();
      for await (const { key } of this.#kv.list({ prefix })) transaction.delete(key);
      for (let part = 0; part * PART_BYTES < json.length; part++) {
        transaction.set([...prefix, part], new Uint8Array(json.subarray(part * PART_BYTES, (part + 1) * PART_BYTES)));
      }
      await transaction.commit();
    } catch (error) {
      throw new Refusal("unavailable", `Cannot save to the store: ${messageOf(error)}`, "store_failed");
    }
  }
}

async function readTables(kv: Deno.Kv): Promise<Tables> {
  const entries = await Array.fromAsync(kv.list<Uint8Array>({ prefix: ["rows"] }, { batchSize: 500 }));
  const tables: Tables = new Map();
  for (const [name, ofTable] of Map.groupBy(entries, ({ key }) => String(key[1]))) {
    const rows = new Map<string, unknown>();
    for (const [id, parts] of Map.groupBy(ofTable, ({ key }) => String(key[2]))) {
      rows.set(id, JSON.parse(Buffer.concat(parts.map(({ value }) => value)).toString()));
    }
    tables.set(name, rows);
  }
  return tables;
}
