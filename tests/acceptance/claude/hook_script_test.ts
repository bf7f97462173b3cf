// The hook script itself, fed as Claude Code would feed it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { hookCommand } from "../../../core/agents/claude/hooks/script.ts";
import { MAX_HOOK_PAYLOAD_BYTES } from "../../../protocol/limits.ts";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";

/** Resolves with what it prints. It must exit 0, and say nothing on standard error. */
async function runHook({ dataDir, env }: Sandbox, payload: string): Promise<string> {
  const stdio = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const hook = new Deno.Command("/bin/sh", { args: ["-c", hookCommand(dataDir)], env, clearEnv: true, ...stdio })
    .spawn();
  await new Blob([payload]).stream().pipeTo(hook.stdin);
  const { code, stdout, stderr } = await hook.output();
  assert.deepEqual([code, stderr.length], [0, 0]);
  return new TextDecoder().decode(stdout).trim();
}

const event = (bytes = 0) =>
  JSON.stringify({ hook_event_name: "PermissionRequest", session_id: "nobody" }).padEnd(bytes);

for (const hasCurl of [true, false]) {
  Deno.test(`${hasCurl ? "with" : "without"} curl, it takes a payload up to the limit and is silent about anything else`, async () => {
    await using sandbox = new Sandbox();
    sandbox.dataDir = join(sandbox.root, `it's a $long path ${"x".repeat(120)}`);
    await using daemon = await TestDaemon.start(sandbox);
    if (!hasCurl) sandbox.env.PATH = sandbox.home;

    assert.equal(await runHook(sandbox, event(MAX_HOOK_PAYLOAD_BYTES)), "{}");
    for (const bad of [event(MAX_HOOK_PAYLOAD_BYTES + 1), "{", "[]", '{"session_id":1}']) {
      assert.equal(await runHook(sandbox, bad), "");
    }
    await assert.rejects(daemon.api.post("/hook", JSON.parse(event())), { status: 403 });

    await daemon.stop("SIGKILL");
    assert.equal(await runHook(sandbox, event()), "");
  });
}

Deno.test("hooks install shows its change, works before any daemon has run, and is undone by uninstall", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.claudeDir, "settings.json");
  const before = '{\n\t"model": "opus"\n}\n';
  await Deno.mkdir(sandbox.claudeDir);
  await Deno.writeTextFile(path, before);

  assert.match((await runCli(sandbox, ["hooks", "install", "--dry-run"])).stdout, /^\+\t\t"PermissionRequest"/m);
  assert.equal(await Deno.readTextFile(path), before);
  assert.match((await runCli(sandbox, ["hooks", "install"])).stdout, /^\+\t"hooks"[^]*Added/m);
  assert.match((await runCli(sandbox, ["hooks", "install"])).stdout, /already/);
  assert.equal(await runHook(sandbox, event()), "");

  await runCli(sandbox, ["hooks", "uninstall"]);
  assert.equal(await Deno.readTextFile(path), before);
});
