// What is done about tasks that conflict with each other.

import assert from "node:assert/strict";
import { proposeOrder } from "../../../components/worktree/landing/order.ts";
import { tellAboutSibling } from "../../../core/landing/sibling.ts";
import { numbered } from "../../support/forest.ts";
import { TestProject } from "../../support/project.ts";

Deno.test("an agent is told what a sibling changed in the files where they conflict, as quoted text", async () => {
  await using project = await TestProject.open();
  const [mine, theirs] = [await project.create("mine"), await project.create("theirs")];
  await assert.rejects(tellAboutSibling(project.services, mine.id, theirs.id), /no longer conflict/);
  mine.write({ "list.txt": numbered({ 3: "mine" }) });
  theirs.write({ "list.txt": numbered({ 3: "```" }), "other.txt": "unrelated\n" });
  await tellAboutSibling(project.services, mine.id, theirs.id);
  const [prompt = ""] = project.sessions.prompts;
  assert.match(prompt, /"theirs", changes list.txt .*\n\n````\ndiff .*\n-line 3\n\+```\n.*\n````\n/s);
  assert.doesNotMatch(prompt, /unrelated/);
});

Deno.test("the proposed order lands the most tasks before the first conflict", () => {
  const task = (id: string, ...rivals: (string | null)[]) => ({
    id,
    conflicts: rivals.map((worktreeId) => ({ worktreeId, files: [] })),
  });
  const tasks = [task("stale", null), task("wide", "a", "b"), task("a", "wide"), task("b", "wide"), task("free")];
  assert.deepEqual(proposeOrder(tasks).map(({ id }) => id), ["free", "a", "b", "stale", "wide"]);
});
