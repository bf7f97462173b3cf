import assert from "node:assert/strict";
import { join } from "node:path";
import { allTranscripts } from "../../core/agents/claude/transcripts/files.ts";
import { Pruner } from "../../core/pruner.ts";
import { TestProject } from "../support/project.ts";

const DAY_MS = 24 * 3600_000;

Deno.test("rows go once their conversation or worktree has been missing for a week", async () => {
  await using project = await TestProject.open();
  const { opened: context, services: { worktrees } } = project;
  const claude = project.main.at(join(project.home, "agent")).write({ "projects/shop/kept.jsonl": "{}" });
  const task = await project.create("task");
  const [seen, costs] = ["conversations-seen", "usage.costs"].map((name) => context.store.table<number>(name));
  for (const id of ["kept", "listed", "back", "gone"]) await seen!.set(id, 1);
  for (const id of [task.id, "gone"]) await costs!.set(id, 1);
  const left = () => [seen!, costs!].map((table) => table.entries().map(([id]) => id));
  using pruner = new Pruner(context, {
    transcripts: { all: () => allTranscripts([claude.path]) },
    sessions: { list: () => [{ claudeSessionId: "listed" }] },
    worktrees,
  });

  await pruner.prune(0);
  claude.write({ "projects/shop/back.jsonl": "{}" });
  await pruner.prune(6 * DAY_MS);
  assert.deepEqual(left(), [["kept", "listed", "back", "gone"], [task.id, "gone"]]);
  claude.write({ "projects/shop/back.jsonl": null });
  await pruner.prune(7 * DAY_MS);
  assert.deepEqual(left(), [["kept", "listed", "back"], [task.id]]);
  assert.deepEqual(context.store.table("missing.conversation").entries(), [["back", 7 * DAY_MS]]);
});
