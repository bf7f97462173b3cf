// `arboretum pair`

import assert from "node:assert/strict";
import { renderUnicodeCompact } from "uqr";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("pair shows a code that signs in, and a QR code once a phone has an address to go to", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const bare = (await runCli(sandbox, ["pair"])).stdout;
  assert.match(bare, new RegExp(`tailscale serve --bg ${new URL(daemon.url).port}`));
  assert.doesNotMatch(bare, /127\.0\.0\.1|█/);

  daemon.options.args = ["--origin", "https://desk.example.ts.net"];
  await daemon.restart();
  const { stdout } = await runCli(sandbox, ["pair"]);
  const code = stdout.match(/^Code: (\S+)$/m)![1];
  assert(stdout.startsWith(renderUnicodeCompact(`https://desk.example.ts.net/login#${code}`, { border: 2 })));
  const response = await fetch(`${daemon.url}/api/v1/auth/pair`, { method: "POST", body: JSON.stringify({ code }) });
  assert.equal((await response.json()).kind, "browser");
  assert.match(response.headers.get("set-cookie")!, /HttpOnly/);
});
