import assert from "node:assert/strict";
import { join } from "node:path";
import type { DaemonInfo } from "../../../protocol/daemon.ts";
import { PROGRAM, runCli, TestDaemon } from "../../support/daemon.ts";
import { tool } from "../../support/packages.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("the daemon and the other commands take their settings from the file, and flags win", async () => {
  await using sandbox = new Sandbox();
  const folder = join(sandbox.home, ".config/arboretum");
  await Deno.mkdir(folder, { recursive: true });
  const config = { port: 1, origins: ["https://desk.test"], claudeBin: "~/claude", dataDir: sandbox.dataDir };
  await Deno.writeTextFile(join(folder, "config.jsonc"), JSON.stringify(config));

  await using daemon = await TestDaemon.start(sandbox);
  const info = await daemon.api.get<DaemonInfo>("/daemon");
  assert.deepEqual([info.origins, info.claudeBin], [["https://desk.test"], join(sandbox.home, "claude")]);
  assert.notEqual(new URL(info.url).port, "1");
  assert.equal(await tool([...PROGRAM, "open", "--print"], { env: sandbox.env, clearEnv: true }), `${daemon.url}/\n`);

  daemon.options.args = ["--origin", "https://other.test"];
  await daemon.restart("SIGTERM");
  assert.deepEqual((await daemon.api.get<DaemonInfo>("/daemon")).origins, ["https://other.test"]);
});

Deno.test("a file that is named must exist", async () => {
  await using sandbox = new Sandbox();
  const { code, stderr } = await runCli(sandbox, ["--port", "0", "--config", "~/gone.jsonc"]);
  assert.equal(code, 1);
  assert.equal(stderr, `arboretum: Cannot use the config file "${sandbox.home}/gone.jsonc": there is no such file\n`);
});
