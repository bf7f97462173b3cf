// A push service on loopback. It checks each VAPID token as a real one does, and decrypts as the browser would.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createECDH, randomBytes } from "node:crypto";
import ece from "http_ece";
import { Emitter } from "../../protocol/emitter.ts";
import type { NewSubscription, PushMessage } from "../../protocol/push.ts";
import { until } from "./until.ts";

export interface Received {
  /** The subscription's name. */
  to: string;
  message: PushMessage;
  headers: Headers;
  /** The key that signed the token. */
  signer: string;
  claims: { aud: string; exp: number; sub: string };
}

export class PushService implements AsyncDisposable {
  /** Every request, whatever it was answered with. */
  readonly received: Received[] = [];
  /** By subscription name: the answers to give before 201. */
  readonly answers: Record<string, Response[]> = {};
  readonly #faults: unknown[] = [];
  readonly #arrived = new Emitter();
  readonly #ecdh = createECDH("prime256v1");
  readonly #keys = {
    p256dh: this.#ecdh.generateKeys().toString("base64url"),
    auth: randomBytes(16).toString("base64url"),
  };
  readonly #server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {}, onError: (error) => this.#refuse(error) },
    (request) => this.#serve(request),
  );
  readonly origin = `http://127.0.0.1:${this.#server.addr.port}`;
  /** The daemon's flags that let it push here. */
  readonly args = ["--allow-push-origin", this.origin];

  subscription(name = "phone"): NewSubscription {
    return { endpoint: `${this.origin}/${name}`, keys: this.#keys };
  }

  titles(to = "phone"): string[] {
    return this.received.filter((push) => push.to === to).map(({ message }) => message.notification.title);
  }

  /** The first push, past or future, whose title matches. */
  push(title: RegExp, to = "phone"): Promise<Received> {
    return until(
      () => `a push ${title} among ${JSON.stringify(this.titles(to))} ${this.#faults}`,
      this.#arrived,
      () => this.received.find((push) => push.to === to && title.test(push.message.notification.title)),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#server.shutdown();
    assert.deepEqual(this.#faults, []);
  }

  async #serve(request: Request): Promise<Response> {
    const headers = new Headers(request.headers);
    const to = new URL(request.url).pathname.slice(1);
    const body = Buffer.from(await request.arrayBuffer());
    assert(body.length <= 4096, `a push of ${body.length} bytes`);
    assert.equal(headers.get("content-encoding"), "aes128gcm");
    const token = await this.#verify(headers.get("authorization")!);
    const plain = ece.decrypt(body, { version: "aes128gcm", privateKey: this.#ecdh, authSecret: this.#keys.auth });
    this.received.push({ to, headers, message: JSON.parse(plain.toString()), ...token });
    this.#arrived.emit();
    return this.answers[to]?.shift() ?? new Response(null, { status: 201 });
  }

  async #verify(authorization: string) {
    const [, signed, signature, signer] = authorization.match(/^vapid t=(\S+)\.(\S+), k=(\S+)$/)!;
    const bytes = (text = "") => Buffer.from(text, "base64url");
    const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
    const key = await crypto.subtle.importKey("raw", bytes(signer), algorithm, false, ["verify"]);
    assert(await crypto.subtle.verify(algorithm, key, bytes(signature), Buffer.from(signed!)), "a bad signature");
    const claims = JSON.parse(bytes(signed!.split(".")[1]).toString());
    assert.equal(claims.aud, this.origin);
    const hoursLeft = (claims.exp * 1000 - Date.now()) / 3600_000;
    assert(hoursLeft > 0 && hoursLeft <= 24, `a token that lasts ${hoursLeft} h`);
    return { signer: signer!, claims };
  }

  #refuse(error: unknown): Response {
    this.#faults.push(error);
    return new Response(String(error), { status: 400 });
  }
}
