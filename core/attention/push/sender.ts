// One request to a push service: encrypted, signed, and its answer put in plain words.

// @ts-types="@types/web-push"
import type * as WebPush from "web-push";
import type { NewSubscription, PushMessage } from "../../../protocol/push.ts";
import type { Context } from "../../context.ts";
import { messageOf } from "../../platform/refusal.ts";
import { checkEndpoint } from "./endpoints.ts";

/** How long a service keeps a push for a phone that is off: a night. */
const TTL_SECONDS = 12 * 3600;
/** A token lasts twelve hours, and Apple asks that it be renewed at most once an hour. */
const RENEW_TOKEN_MS = 6 * 3600_000;
const ANSWER_MS = 15_000;
const MAX_REASON_CHARS = 200;
/** The contact that a token names when the daemon has no address that Apple would accept. */
const PROJECT_URL = "https://jsr.io/@arboretum/daemon";

/** Loading it would slow every launch. */
const loadWebPush = (): Promise<typeof WebPush> => import("web-push");

export type Answer =
  | { verdict: "sent" }
  | { verdict: "gone" | "refused"; reason: string }
  | { verdict: "later"; reason: string; afterMs: number };

interface Keys {
  publicKey: string;
  privateKey: string;
}

export class Sender {
  readonly #context: Context;
  /** By the service's origin. */
  readonly #tokens = new Map<string, { authorization: string; madeAt: number }>();

  constructor(context: Context) {
    this.#context = context;
  }

  async publicKey(): Promise<string> {
    return (await this.#keys()).publicKey;
  }

  async send(subscription: NewSubscription, message: PushMessage, signal: AbortSignal): Promise<Answer> {
    let request: Request;
    try {
      // The daemon may have been restarted without the flag that let this endpoint in.
      checkEndpoint(subscription.endpoint, this.#context.options.pushOrigins);
      request = await this.#request(subscription, message);
    } catch (error) {
      return { verdict: "refused", reason: messageOf(error) };
    }
    try {
      return await readAnswer(
        await fetch(request, { signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]) }),
      );
    } catch {
      // The error's own text holds the endpoint, which is a secret.
      return { verdict: "later", reason: `Cannot reach ${new URL(request.url).host}`, afterMs: 0 };
    }
  }

  async #request(subscription: NewSubscription, message: PushMessage): Promise<Request> {
    const { generateRequestDetails } = await loadWebPush();
    const { endpoint, headers, body } = generateRequestDetails(subscription, JSON.stringify(message), {
      TTL: TTL_SECONDS,
      // Android holds back any other for minutes, and Claude stands still in all that time.
      urgency: "high",
      headers: { Authorization: await this.#authorization(new URL(subscription.endpoint).origin) },
    });
    return new Request(endpoint, { method: "POST", headers, body: new Uint8Array(body), redirect: "manual" });
  }

  async #authorization(audience: string): Promise<string> {
    const [{ getVapidHeaders }, { publicKey, privateKey }] = await Promise.all([loadWebPush(), this.#keys()]);
    const kept = this.#tokens.get(audience);
    if (kept && Date.now() - kept.madeAt < RENEW_TOKEN_MS) return kept.authorization;
    const subject = contactOf(this.#context.options.origins);
    const authorization = getVapidHeaders(audience, subject, publicKey, privateKey, "aes128gcm").Authorization;
    this.#tokens.set(audience, { authorization, madeAt: Date.now() });
    return authorization;
  }

  /** Made once and kept, since each subscription is bound to the public one. */
  async #keys(): Promise<Keys> {
    const { generateVAPIDKeys } = await loadWebPush();
    const table = this.#context.store.table<Keys>("push_keys");
    const kept = table.get("vapid");
    const keys = kept ?? generateVAPIDKeys();
    if (!kept) await table.set("vapid", keys);
    return keys;
  }
}

/** Apple refuses a contact whose name is not public. */
export function contactOf(origins: string[]): string {
  const isPublic = ({ protocol, hostname }: URL): boolean =>
    protocol === "https:" && /\.(?!(localhost|local|invalid|internal|lan|test)$)[a-z]+$/.test(hostname);
  return origins.find((origin) => isPublic(new URL(origin))) ?? PROJECT_URL;
}

async function readAnswer(response: Response): Promise<Answer> {
  const { ok, status, headers, body } = response;
  let said = "";
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    if ((said += text).length > MAX_REASON_CHARS) break;
  }
  if (ok) return { verdict: "sent" };

  said = said.slice(0, MAX_REASON_CHARS).replace(/\s+/g, " ").trim();
  const reason = `The push service answered ${status}${said && `: ${said}`}`;
  if (status === 404 || status === 410) return { verdict: "gone", reason };
  if (status < 400) return { verdict: "refused", reason: `${reason}. Redirects are not followed` };
  if (status !== 429 && status < 500) return { verdict: "refused", reason };
  const retryAfter = headers.get("retry-after") ?? "";
  return { verdict: "later", reason, afterMs: Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now() || 0 };
}
