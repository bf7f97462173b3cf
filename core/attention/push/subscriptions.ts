// Where each device takes its pushes, and which it wants.

import { Buffer } from "node:buffer";
import { createECDH } from "node:crypto";
import type { NewSubscription, PushPreferences, PushSettings } from "../../../protocol/push.ts";
import type { Caller, Devices } from "../../auth/devices.ts";
import { hashSecret } from "../../auth/tokens.ts";
import type { Context } from "../../context.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Table } from "../../platform/store/table.ts";
import { checkEndpoint } from "./endpoints.ts";

const EVERYTHING: PushPreferences = { waiting: true, finished: true, error: true, died: true, details: true };
const MAX_SUBSCRIPTIONS = 100;

export interface Subscription extends NewSubscription {
  device: Caller;
  /** Where the device reaches the dashboard. */
  origin: string;
}

/** An endpoint can be longer than a key of the store. */
const idOf = ({ endpoint }: NewSubscription): string => hashSecret(endpoint);

export class Subscriptions {
  readonly #context: Context;
  readonly #devices: Devices;
  readonly #table: Table<Subscription>;
  readonly #preferences: Table<PushPreferences>;

  constructor(context: Context, devices: Devices) {
    this.#context = context;
    this.#devices = devices;
    this.#table = context.store.table("push_subscriptions");
    this.#preferences = context.store.table("push_preferences");
    devices.revoked.on((id) => {
      Promise.all([this.removeOf(id), this.#preferences.delete(id)]).catch(context.log.failure("push.revoke"));
    });
  }

  /** Only those of devices that are signed in, even if the daemon died halfway through revoking one. */
  list(): Subscription[] {
    const signedIn = new Set(this.#devices.list().map(({ id }) => id));
    return this.#table.values().filter(({ device }) => signedIn.has(device.id));
  }

  of(deviceId: string): Subscription[] {
    return this.list().filter(({ device }) => device.id === deviceId);
  }

  has({ device, endpoint }: Subscription): boolean {
    return this.of(device.id).some((other) => other.endpoint === endpoint);
  }

  /** A browser has one subscription, which this replaces. The scripts that share the token may have many. */
  async add(deviceId: string, request: NewSubscription, origin: string | null): Promise<void> {
    const { pushOrigins, origins, port } = this.#context.options;
    checkEndpoint(request.endpoint, pushOrigins);
    checkKeys(request);
    const device = this.#devices.use(deviceId);
    if (!device) throw new Refusal("forbidden", "Cannot subscribe to pushes: only a signed-in device can");

    const others = this.list().filter(({ endpoint }) => endpoint !== request.endpoint);
    if (others.length >= MAX_SUBSCRIPTIONS) {
      throw new Refusal("conflict", `Cannot subscribe: there are ${MAX_SUBSCRIPTIONS} subscriptions. Revoke a device`);
    }
    origin ??= origins[0] ?? `http://localhost:${port}`;
    await this.#table.set(idOf(request), { ...request, device: { id: device.id, name: device.name }, origin });
    await this.remove(others.filter((other) => other.device.id === deviceId && device.kind === "browser"));
  }

  async remove(subscriptions: Subscription[]): Promise<void> {
    await Promise.all(subscriptions.map((subscription) => this.#table.delete(idOf(subscription))));
    this.#context.topics.publish("notifications");
  }

  removeOf(deviceId: string): Promise<void> {
    return this.remove(this.#table.values().filter(({ device }) => device.id === deviceId));
  }

  settings(deviceId: string): PushSettings {
    return { subscribed: this.of(deviceId).length > 0, preferences: this.#preferences.get(deviceId) ?? EVERYTHING };
  }

  async prefer(deviceId: string, changes: Partial<PushPreferences>): Promise<void> {
    await this.#preferences.set(deviceId, { ...this.settings(deviceId).preferences, ...changes });
    this.#context.topics.publish("notifications");
  }
}

/** Refuses now what would otherwise fail at each push. */
function checkKeys({ keys }: NewSubscription): void {
  const ours = createECDH("prime256v1");
  ours.generateKeys();
  try {
    ours.computeSecret(Buffer.from(keys.p256dh, "base64url"));
  } catch {
    throw new Refusal("invalid", 'Cannot use "keys.p256dh": it is not a P-256 public key in base64url');
  }
  if (Buffer.byteLength(keys.auth, "base64url") !== 16) {
    throw new Refusal("invalid", 'Cannot use "keys.auth": it is not 16 bytes in base64url');
  }
}
