// The devices that are signed in: browsers by their cookie, and scripts by the token.

import type { Device } from "../../protocol/devices.ts";
import { Emitter } from "../../protocol/emitter.ts";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";

export type Caller = Pick<Device, "id" | "name">;

export const NOBODY: Caller = { id: "nobody", name: "Nobody" };
export const COMMAND_LINE: Caller = { id: "command-line", name: "Command line" };

/** `lastUsedAt` is this coarse so that a request is not a disk write. */
const LAST_USE_STEP_MS = 60_000;

export class Devices {
  /** Carries the device's id. Whatever it holds open must close at once. */
  readonly revoked: Emitter<string> = new Emitter();
  readonly #context: Context;
  readonly #table: Table<Device>;
  /** Shut out at once, even if a full disk keeps that from being saved. */
  readonly #denied = new Set<string>();

  constructor(context: Context) {
    this.#context = context;
    this.#table = context.store.table("devices");
  }

  list(): Device[] {
    return this.#table.values().sort((a, b) => b.lastUsedAt - a.lastUsedAt);
  }

  /** A second browser of the same name gets a number, so that the user revokes the right one. */
  async add(wantedName: string, kind: Device["kind"]): Promise<Device> {
    let name = wantedName;
    for (let number = 2; kind === "browser" && this.#named(name); number++) name = `${wantedName} (${number})`;
    const device = { id: newId(), name, kind, createdAt: Date.now(), lastUsedAt: Date.now() };
    await this.#save(device);
    this.#context.log.record("device.added", { device: device.id, name });
    return device;
  }

  /** Notes that the device is in use. Undefined once it has been revoked. */
  use(id: string): Device | undefined {
    const device = this.#denied.has(id) ? undefined : this.#table.get(id);
    if (device && Date.now() - device.lastUsedAt > LAST_USE_STEP_MS) {
      this.#save({ ...device, lastUsedAt: Date.now() }).catch(this.#context.log.failure("device.use"));
    }
    return device;
  }

  async rename(id: string, name: string): Promise<Device> {
    const device = this.#table.get(id);
    if (!device) throw new Refusal("not_found", `Cannot rename device "${id}": it is not signed in`);
    if (name === device.name) return device;
    if (this.#named(name)) throw new Refusal("conflict", `Another device is already called "${name}"`);
    const renamed = { ...device, name, originalName: device.originalName ?? device.name };
    await this.#save(renamed);
    this.#context.log.record("device.renamed", { device: id, name });
    return renamed;
  }

  async revoke(id: string): Promise<void> {
    if (!this.#table.get(id)) throw new Refusal("not_found", `Cannot revoke device "${id}": it is not signed in`);
    this.#denied.add(id);
    this.revoked.emit(id);
    await this.#table.delete(id);
    this.#context.topics.publish("devices");
    this.#context.log.record("device.revoked", { device: id });
  }

  #named(name: string): Device | undefined {
    return this.#table.values().find((device) => device.name === name);
  }

  async #save(device: Device): Promise<void> {
    await this.#table.set(device.id, device);
    this.#context.topics.publish("devices");
  }
}
