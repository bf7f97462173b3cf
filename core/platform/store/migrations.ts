// The store's format, as the ordered steps that lead to it.

import { Refusal } from "../refusal.ts";

/** A crash can come between a step and the record of it, so a step must be safe to run twice. */
export type Migration = (kv: Deno.Kv) => Promise<void>;

/** Step N leads to version N. Add to the end, and never change a released step. */
export const MIGRATIONS: Migration[] = [
  // The installation's id names its cookie, so that two daemons on one host do not share one.
  async (kv) => {
    const key = ["installation"];
    await kv.atomic().check({ key, versionstamp: null }).set(key, crypto.randomUUID().slice(0, 8)).commit();
  },
];

export async function migrate(kv: Deno.Kv, migrations: Migration[]): Promise<void> {
  const version = (await kv.get<number>(["version"])).value ?? 0;
  if (version > migrations.length) {
    throw new Refusal(
      "conflict",
      `a newer release of Arboretum wrote it (format ${version}; this release reads up to ${migrations.length}). ` +
        "Upgrade Arboretum, or choose another --data-dir",
    );
  }
  for (const [index, step] of migrations.entries()) {
    if (index < version) continue;
    await step(kv);
    await kv.set(["version"], index + 1);
  }
}
