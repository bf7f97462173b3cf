// Which registry files are sessions, judged against real processes.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { inspectProcesses, parsePs, parseStat } from "../../../core/agents/claude/liveness.ts";
import { Registry } from "../../../core/agents/claude/registry.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

function register(sandbox: Sandbox, sessionId: string, more = {}) {
  const process = sandbox.use(new Deno.Command("sleep", { args: ["600"] }).spawn());
  const { pid } = process;
  const file = {
    pid,
    procStart: inspectProcesses([pid]).get(pid)!.start,
    sessionId,
    cwd: "/",
    status: "idle",
    ...more,
  };
  const path = join(sandbox.claudeDir, "sessions", `${pid}.json`);
  Deno.mkdirSync(join(path, ".."), { recursive: true });
  Deno.writeTextFileSync(path, JSON.stringify(file));
  return { process, path, file };
}

const names = (registry: Registry) => registry.list().map(({ sessionId }) => sessionId).join();

Deno.test("a leftover, a reused pid, a spare and a broken file are not sessions", async () => {
  await using sandbox = new Sandbox();
  register(sandbox, "live", { waitingFor: { from: "a later version" } });
  register(sandbox, "reused", { procStart: "1" });
  register(sandbox, "spare", { spare: true });
  Deno.writeTextFileSync(register(sandbox, "broken").path, "null");
  const { process } = register(sandbox, "leftover");
  process.kill("SIGKILL");
  await process.status;

  using registry = new Registry(sandbox.claudeDir);
  assert.equal(names(registry), "live");
});

Deno.test("a file of 2.1.126 tells one wait from the next, and names it as later releases do", async () => {
  await using sandbox = new Sandbox();
  register(sandbox, "old", { version: "2.1.126", status: "waiting", updatedAt: 5, waitingFor: "approve Bash" });
  register(sandbox, "new", { startedAt: 1, status: "waiting", updatedAt: 7, statusUpdatedAt: 6 });

  using registry = new Registry(sandbox.claudeDir);
  assert.partialDeepStrictEqual(registry.list(), [
    { version: "2.1.126", statusUpdatedAt: 5, waitingFor: "permission prompt" },
    { statusUpdatedAt: 6 },
  ]);
});

Deno.test("it follows a directory that appears later, a rewrite in place, and a kill", async () => {
  await using sandbox = new Sandbox();
  using registry = new Registry(sandbox.claudeDir);
  assert(!existsSync(sandbox.claudeDir));
  const { process, path, file } = register(sandbox, "first");
  await until("the entry", registry.changed, () => names(registry) === "first");

  Deno.writeTextFileSync(path, '{"pid":');
  registry.refresh();
  assert.equal(names(registry), "first");
  Deno.writeTextFileSync(path, JSON.stringify({ ...file, sessionId: "cleared" }));
  await until("the rewrite", registry.changed, () => names(registry) === "cleared");

  process.kill("SIGKILL");
  await until("the kill", registry.changed, () => names(registry) === "");
  Deno.removeSync(join(path, ".."), { recursive: true });
  register(sandbox, "second");
  await until("the new directory", registry.changed, () => names(registry) === "second");
});

Deno.test("a process's name cannot shift its fields, and a zombie is not alive", () => {
  const stat = (state: string) => `7 (a) S 1 (b) ${state} 5 6 ${"0 ".repeat(16)}4242 0 0\n`;
  assert.deepEqual(parseStat(stat("R")), { start: "4242", parent: 5, group: 6 });
  assert.equal(parseStat(stat("Z")), undefined);

  const ps = "   7     5     6 Ss+  Fri Dec  4 09:00:00 2026  \n   8     5     6 Z    Fri Dec  4 09:00:01 2026\n";
  assert.deepEqual([...parsePs(ps)], [[7, { start: "Fri Dec  4 09:00:00 2026", parent: 5, group: 6 }]]);
});
