import assert from "node:assert/strict";
import { join } from "node:path";
import { runCli, TestDaemon } from "../support/daemon.ts";
import { rawRequest } from "../support/http.ts";
import { Sandbox } from "../support/sandbox.ts";

async function refusal(sandbox: Sandbox, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runCli(sandbox, args);
  assert.notEqual(code, 0);
  assert.equal(stdout, "");
  assert.doesNotMatch(stderr, /\n\s+at /, "a stack trace is no message");
  return stderr;
}

Deno.test("a busy port is named, and the token is kept for the first start that works", async () => {
  await using sandbox = new Sandbox();
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  assert.match(await refusal(sandbox, "--port", String(taken.addr.port)), new RegExp(`${taken.addr.port}.*in use`));
  await using daemon = await TestDaemon.start(sandbox);
  assert.match(daemon.stdout, /^Token: /);
});

Deno.test("a second daemon is refused with the first one's address", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  assert((await refusal(sandbox, "--port", "0")).includes(daemon.url));
  assert.deepEqual(await daemon.sessions(), []);
  assert.equal((await daemon.stop("SIGINT")).code, 0);
});

Deno.test("bad flags are refused with their cause", async () => {
  await using sandbox = new Sandbox();
  assert.match(await refusal(sandbox, "--host", "0.0.0.0"), /--i-know-this-exposes-a-terminal/);
  assert.match(await refusal(sandbox, "--port", "70000"), /port/);
  assert.match(await refusal(sandbox, "--origin", "desk.example"), /origin/);
  assert.match(await refusal(sandbox, "token"), /No daemon is running/);
});

Deno.test("a store from a newer release stops the start", async () => {
  await using sandbox = new Sandbox();
  await Deno.mkdir(sandbox.dataDir);
  {
    using kv = await Deno.openKv(join(sandbox.dataDir, "store.db"));
    await kv.set(["version"], 999);
  }
  assert.match(await refusal(sandbox, "--port", "0"), /newer release/);
});

Deno.test("a page loads its own island only, compressed and cached for good", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const html = await (await daemon.fetch("/")).text();
  assert.match(html, /Start with a repository/, "the page is rendered on the server");
  const scripts = [...html.matchAll(/<script[^>]*>/g)].map(([tag]) => tag.match(/src="([^"]+)"/)?.[1]);
  assert.deepEqual(scripts.map((src) => src?.split("/").at(-1)), ["dashboard.js"]);
  const { headers } = await rawRequest(daemon.url + scripts[0], { headers: { "accept-encoding": "gzip" } });
  assert.equal(headers["content-encoding"], "gzip");
  assert.match(String(headers["cache-control"]), /immutable/);

  const missing = await daemon.fetch("/sessions/%E0%A4%A");
  assert.equal(missing.status, 404);
  assert.match(await missing.text(), /no longer listed/);
});
