// A JSR registry on loopback: enough for a real `deno publish`, and for Deno to run what it published.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const PACKAGE = "/@arboretum/daemon";

export class Registry implements AsyncDisposable {
  /** By URL path. */
  readonly files = new Map<string, Buffer>();
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (req) => this.#answer(req));
  readonly url = `http://127.0.0.1:${this.#server.addr.port}`;

  constructor(readonly scratch: string) {}

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }

  async #answer(req: Request): Promise<Response> {
    const { pathname } = new URL(req.url);
    const version = pathname.match(/^\/api\/.*\/versions\/([^/]+)$/)?.[1];
    if (version && req.method === "POST") {
      await this.#accept(version, await req.bytes());
      return Response.json({ id: "1", status: "success", error: null });
    }
    if (pathname.startsWith("/api/")) return Response.json({}, { status: version ? 404 : 200 });
    const file = this.files.get(decodeURIComponent(pathname));
    return new Response(file && new Uint8Array(file), { status: file ? 200 : 404 });
  }

  async #accept(version: string, tarball: Uint8Array): Promise<void> {
    const cwd = await Deno.makeTempDir({ dir: this.scratch });
    await Deno.writeFile(`${cwd}.tgz`, tarball);
    await new Deno.Command("tar", { args: ["-xzf", `${cwd}.tgz`], cwd }).output();

    const manifest: Record<string, unknown> = {};
    for (const name of globSync("**", { cwd }).filter((name) => statSync(join(cwd, name)).isFile())) {
      const file = readFileSync(join(cwd, name));
      this.files.set(`${PACKAGE}/${version}/${name}`, file);
      manifest[`/${name}`] = {
        size: file.length,
        checksum: `sha256-${createHash("sha256").update(file).digest("hex")}`,
      };
    }
    const { exports } = JSON.parse(readFileSync(join(cwd, "deno.json"), "utf8"));
    const meta = { scope: "arboretum", name: "daemon", latest: version, versions: { [version]: {} } };
    this.files.set(`${PACKAGE}/${version}_meta.json`, Buffer.from(JSON.stringify({ manifest, exports })));
    this.files.set(`${PACKAGE}/meta.json`, Buffer.from(JSON.stringify(meta)));
  }
}
