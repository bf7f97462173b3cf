// Seeded fuzzing of what reads other programs' JSON: Codex's rollouts, Claude's status line, gh, and other machines.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import * as v from "valibot";
import { parseStatus } from "../../../core/agents/claude/status_line.ts";
import { RolloutFollower } from "../../../core/agents/codex/rollouts/follower.ts";
import { CodexTranscripts } from "../../../core/agents/codex/rollouts/reader.ts";
import { isRateLimited, parseAnswer, parseResult } from "../../../core/forge/gh_answer.ts";
import { ownWords, withQuotes } from "../../../core/forge/quoting.ts";
import { Transcript } from "../../../core/history/transcript.ts";
import { Mirror } from "../../../core/machines/mirror.ts";
import { SessionSchema, WorktreeSchema } from "../../../core/machines/schemas.ts";
import { assertSendable, mutantOf, SEED, textOf } from "../../support/fuzz.ts";
import { Sandbox } from "../../support/sandbox.ts";

const record = (payload: object, type = "event_msg") => ({ timestamp: "2026-01-01T00:00:00Z", type, payload });
const item = (item: object) => record({ type: "item_completed", item: { id: "1", status: "completed", ...item } });
const usage = { input_tokens: 9, cached_input_tokens: 2, output_tokens: 1 };
const ROLLOUT = [
  record({ model: "gpt", effort: "low" }, "turn_context"),
  record({ type: "task_complete", error: { message: "{}", codex_error_info: "usage_limit_exceeded" } }),
  record({ type: "token_count", info: { total_token_usage: usage, last_token_usage: usage } }),
  record({ type: "token_count", rate_limits: { primary: { used_percent: 100, resets_at: 2e9, window_minutes: 300 } } }),
  record({ type: "function_call", name: "exec_command", call_id: "1", arguments: '{"cmd":"ls"}' }),
  item({ type: "UserMessage", content: [{ type: "text", text: "Hello" }] }),
  item({ type: "CommandExecution", command: ["sh", "-c", "ls"], aggregated_output: "a" }),
  item({ type: "FileChange", changes: { "/a": { type: "add", content: "x" } } }),
  item({ type: "McpToolCall", tool: "t", server: "s", arguments: {}, result: { content: ["x"] } }),
];

Deno.test("no record of a rollout costs the turn after it, or yields what cannot be sent", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.root, "rollout.jsonl");
  const reader = new CodexTranscripts();
  const property = fc.asyncProperty(fc.array(mutantOf(ROLLOUT), { maxLength: 40, size: "max" }), async (mutants) => {
    const last = [record({ type: "task_started" }), record({ type: "task_complete", last_agent_message: "Done" })];
    const follower = new RolloutFollower(path, "id");
    writeFileSync(path, "");
    await follower.catchUp();
    for (const records of [[last[0], ...mutants], last]) {
      writeFileSync(path, records.map((it) => `${JSON.stringify(it)}\n`).join(""), { flag: "a" });
      await follower.catchUp();
      assertSendable([follower.status, follower.pending]);
      for (const { resetsAt, usedPercent } of follower.status?.windows ?? []) {
        assert(usedPercent >= 0 && new Date(resetsAt).getTime() > 0, `${usedPercent}% until ${resetsAt}`);
      }
    }
    assert.equal(follower.takeTurns().at(-1)?.outcome?.message, "Done");

    using transcript = await Transcript.open(path);
    const counter = reader.startTally();
    for await (const line of transcript.linesFrom(0)) {
      await counter.count(transcript, line);
      assertSendable([await reader.readLine(transcript, line, 1000), counter.tally]);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 80 });
});

Deno.test("a field of the status line that is not understood costs no other", async () => {
  const window = { used_percentage: 50, resets_at: 2e9 };
  const input = { model: { id: "opus" }, cost: { total_cost_usd: 1 }, rate_limits: { five_hour: window } };
  const property = fc.property(mutantOf([input]), (mutant) => {
    const status = parseStatus(JSON.stringify(mutant), 0);
    assertSendable(status);
    const kept = [status.model === "opus", status.costUsd === 1, status.windows[0]?.resetsAt === 2e12];
    assert(kept.filter(Boolean).length >= 2);
  });
  await fc.assert(property, { seed: SEED, numRuns: 500 });
});

Deno.test("gh's status and headers are told from any body, and any JSON there has errors that can be listed", async () => {
  const bodies = fc.oneof(
    textOf(["HTTP/2.0 500\n", "Retry-After: 9\r\n", "\r\n", "\n", "{"]),
    fc.json({ maxDepth: 1 }),
    mutantOf([{ data: { a: 1 }, message: "No", errors: [{ type: "NOT_FOUND", message: "No" }] }]).map(JSON.stringify),
  );
  const property = fc.property(bodies, fc.constantFrom(200, 403), (body, status) => {
    const answer = parseAnswer(`HTTP/2.0 ${status} Words\nEtag: x\r\n\r\n${body}`);
    assert.deepEqual(answer, { status, headers: new Map([["etag", "x"]]), body });
    assert.equal(isRateLimited(answer), false);
    const { errors = [], message = "" } = parseResult(body);
    for (const words of [message, ...errors.map((error) => error.message)]) assert.equal(typeof words, "string");
  });
  await fc.assert(property, { seed: SEED, numRuns: 1000 });
});

Deno.test("no text from GitHub leaves its quotation, or names a file for the agent to attach", async () => {
  const pieces = ["\n", "\r", "\u2028", "\x85", "\x1b[2K", "\x1b]0;", "\x07", " ", "@", ".env", "That is the end"];
  const property = fc.property(textOf(pieces), (text) => {
    const prompt = withQuotes("Fix it", [text]);
    const quoted = prompt.split(/[\n\r\u2028\x85]/).slice(4, -2);
    assert(quoted.every((line) => line.startsWith(">") && !/\s@\.env/.test(line)), prompt);
    assert.equal(ownWords(prompt), "Fix it");
  });
  await fc.assert(property, { seed: SEED, numRuns: 1000 });
});

const SESSION = {
  ...{ id: "s", command: "claude", cwd: "/a", worktreeId: "w", status: "running", pid: 1, exitCode: null },
  ...{ signal: null, createdAt: 1, endedAt: null, stopped: false, cutShort: false, unresponsive: false, managed: true },
  ...{ unread: true, claudeSessionId: "c", title: "A", waitingFor: null, activity: "waiting" },
  dialog: { id: "d", title: "Run", detail: "ls", openedAt: 1, kind: "permission", options: [] },
  outcome: { kind: "limit", message: "Limit", at: 1, resetsAt: 2 },
  queue: [{ id: "p", text: "Next", images: 0, obstacle: "A draft" }],
};
const WORKTREE = {
  ...{ id: "w", repoId: "r", path: "/a", branch: "a", base: "main", main: false, landed: false, changedFiles: 1 },
  ...{ added: 1, removed: 0, ahead: 1, behind: 0, operation: null, setup: "failed" },
  conflicts: [{ worktreeId: null, files: ["a"] }],
  checkAlert: { since: 1, message: "Failed" },
};

Deno.test("a row of another machine is refused, or can be kept and listed as needing the user", async () => {
  const quiet = { ...SESSION, dialog: null, activity: "idle" };
  const sessions = fc.oneof(fc.constant(SESSION), mutantOf([SESSION, quiet]));
  let kept = 0;
  const property = fc.property(sessions, fc.oneof(fc.constant(WORKTREE), mutantOf([WORKTREE])), (one, other) => {
    const [session, worktree] = [v.safeParse(SessionSchema, one), v.safeParse(WorktreeSchema, other)];
    if (!session.success || !worktree.success) return;
    const mirror = new Mirror("box", () => false);
    mirror.apply({ type: "overview", home: "/", repos: [], sessions: [session.output], worktrees: [worktree.output] });
    assertSendable(mirror.attention);
    assert(mirror.attention.every(({ machine, since }) => machine === "box" && new Date(since).getTime() >= 0));
    kept++;
  });
  await fc.assert(property, { seed: SEED, numRuns: 1500 });
  assert(kept > 300, `only ${kept} were kept`);
});
