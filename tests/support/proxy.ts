// A TLS proxy on loopback, under a name that is not a loopback one. It can go silent, as a network does.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PHONE, TestBrowser } from "./browser.ts";
import type { TestDaemon } from "./daemon.ts";
import type { Sandbox } from "./sandbox.ts";

export const PROXY_HOST = "desk.tailnet.test";

interface Link {
  ends: Deno.Conn[];
  silent: boolean;
  /** It closes in place of passing on the daemon's next bytes. */
  losesAnswer?: boolean;
}

export class TlsProxy implements Disposable {
  readonly origin: string;
  readonly #listener: Deno.TlsListener;
  readonly #links = new Set<Link>();
  #losses = { request: /^$/, left: 0, onLoss: (): unknown => undefined };

  constructor(sandbox: Sandbox) {
    const [key, cert] = [join(sandbox.root, "key.pem"), join(sandbox.root, "cert.pem")];
    const args = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", `/CN=${PROXY_HOST}`];
    new Deno.Command("openssl", { args: [...args, "-keyout", key, "-out", cert] }).outputSync();
    const pem = { key: readFileSync(key, "utf8"), cert: readFileSync(cert, "utf8") };
    this.#listener = Deno.listenTls({ hostname: "127.0.0.1", port: 0, ...pem });
    this.origin = `https://${PROXY_HOST}:${this.#listener.addr.port}`;
  }

  /** Starts forwarding to the daemon, and opens a phone that is not signed in. */
  openPhone(daemon: TestDaemon): Promise<TestBrowser> {
    this.forwardTo(Number(new URL(daemon.url).port));
    return openRemotePhone(daemon, this.origin);
  }

  forwardTo(port: number): void {
    this.#accept(port);
  }

  /** Every open connection stays open and carries nothing more. New ones work. Returns how many there were. */
  goSilent(): number {
    for (const link of this.#links) link.silent = true;
    return this.#links.size;
  }

  /** The next `count` requests whose first line matches reach the daemon, and are cut off as their answers come. */
  loseAnswers(request: RegExp, count: number, onLoss: () => unknown = () => {}): void {
    this.#losses = { request, left: count, onLoss };
  }

  [Symbol.dispose](): void {
    this.#listener.close();
    for (const link of this.#links) this.#close(link);
  }

  async #accept(port: number): Promise<void> {
    for await (const client of this.#listener) {
      const link: Link = { ends: [client], silent: false };
      this.#links.add(link);
      this.#relay(link, client, port).catch(() => {}).finally(() => link.silent || this.#close(link));
    }
  }

  async #relay(link: Link, client: Deno.Conn, port: number): Promise<void> {
    const server = await Deno.connect({ hostname: "127.0.0.1", port });
    link.ends.push(server);
    const copy = async (from: Deno.Conn, to: Deno.Conn) => {
      const writer = to.writable.getWriter();
      for await (const bytes of from.readable) {
        if (from === client) this.#onRequest(link, bytes);
        else if (link.losesAnswer) return await this.#losses.onLoss();
        if (!link.silent) await writer.write(bytes);
      }
    };
    await Promise.race([copy(client, server), copy(server, client)]);
  }

  #onRequest(link: Link, bytes: Uint8Array): void {
    if (this.#losses.left === 0 || !this.#losses.request.test(new TextDecoder().decode(bytes.subarray(0, 200)))) return;
    this.#losses.left--;
    link.losesAnswer = true;
  }

  #close(link: Link): void {
    this.#links.delete(link);
    for (const end of link.ends) end[Symbol.dispose]();
  }
}

/** A phone, not signed in, to which `PROXY_HOST` is this machine. */
export function openRemotePhone(daemon: TestDaemon, baseURL: string): Promise<TestBrowser> {
  daemon.sandbox.env.NO_PROXY += `,${PROXY_HOST}`;
  return TestBrowser.open(daemon, {
    ...PHONE,
    baseURL,
    signedIn: false,
    userAgent: "Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile",
    args: [`--host-resolver-rules=MAP ${PROXY_HOST} 127.0.0.1`, "--ignore-certificate-errors"],
  });
}
