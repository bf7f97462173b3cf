// The status line that Arboretum gives Claude Code, and which of the user's own it runs.

import assert from "node:assert/strict";
import { join } from "node:path";
import { parseStatus, statusLineSetting } from "../../../core/agents/claude/status_line.ts";
import { readSetting } from "../../../core/agents/claude/user_settings.ts";
import { Sandbox } from "../../support/sandbox.ts";

async function shell({ home, env }: Sandbox, script: string, input = ""): Promise<string> {
  const args = ["-c", 'printf %s "$1" | /bin/sh -c "$0"', script, input];
  return new TextDecoder().decode(
    (await new Deno.Command("sh", { args, cwd: home, env, clearEnv: true }).output()).stdout,
  );
}

Deno.test("the user's command gets its input unchanged, even when that cannot be saved", async () => {
  await using sandbox = new Sandbox();
  const input = JSON.stringify({ session_name: "$(touch x) `id` \\ %s 'END'\n" });
  const own = { type: "command", command: "cat; echo 'mine' # a comment", padding: 2 };
  for (const name of ["it's saved", "missing/file"]) {
    const { command, padding } = statusLineSetting(join(sandbox.home, name), own);
    assert.deepEqual([await shell(sandbox, String(command), input), padding], [`${input}\nmine\n`, 2]);
  }
  assert.equal(await Deno.readTextFile(join(sandbox.home, "it's saved")), `${input}\n`);
});

Deno.test("a window that makes no sense is left out, and the rest is read", () => {
  const rate_limits = { five_hour: { used_percentage: "many" }, seven_day: { used_percentage: 3, resets_at: 9 } };
  const { windows, model } = parseStatus(JSON.stringify({ rate_limits, model: { id: "m" }, cost: null }), 0);
  assert.deepEqual([windows, model], [[{ window: "seven_day", usedPercent: 3, resetsAt: 9000 }], "m"]);
});

Deno.test("local settings beat the project's, which beat the user's, and the main checkout's beat all", async () => {
  await using sandbox = new Sandbox();
  const { home, env } = sandbox;
  await shell(sandbox, "git init -q shop; cd shop; git commit -q --allow-empty -m Start; git worktree add -q ../task");
  const read = () => readSetting("statusLine", { cwd: join(home, "task"), configDir: join(home, ".claude"), env });
  assert.equal(await read(), undefined);
  for (const [folder, kind] of [[".", ""], ["task", ""], ["task", ".local"], ["shop", ".local"]] as const) {
    const path = join(home, folder, ".claude", `settings${kind}.json`);
    await Deno.mkdir(join(path, ".."), { recursive: true });
    await Deno.writeTextFile(path, `\uFEFF{\r\n  "statusLine": ${JSON.stringify(path)}\r\n}`);
    assert.equal(await read(), path);
  }
});
