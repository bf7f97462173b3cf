// An agent that the config file names by its command.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { AgentInfo } from "../../../protocol/agents.ts";
import type { Delivery } from "../../../protocol/changes.ts";
import { standingOf } from "../../../protocol/standing.ts";
import type { Task } from "../../../protocol/worktrees.ts";
import { readConfigFile } from "../../../cli/config_file.ts";
import { FILES, refused, TestForest } from "../../support/forest.ts";
import { TestQueue } from "../../support/landings.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("it gets a task, comments, checks and landing, and its state is unknown", async () => {
  await using forest = await TestForest.open(FILES, async ({ sandbox }) => {
    const agents = {
      Scribe: ["sh", "-c", 'printf %s "$1" > "note-$$.txt"; cat', "sh", "{prompt}"],
      gone: "no-such-agent",
    };
    await Deno.mkdir(join(sandbox.home, ".config/arboretum"), { recursive: true });
    await Deno.writeTextFile(join(sandbox.home, ".config/arboretum/config.jsonc"), JSON.stringify({ agents }));
  });
  const { api, daemon, repo } = forest;
  const listed = (await forest.list<AgentInfo>("/agents")).map(({ id, installed }) => [id, installed]);
  assert.deepEqual(listed, [["claude", false], ["codex", false], ["scribe", true], ["gone", false]]);
  await refused(api.post("/tasks", { repoId: repo.id, agent: "gone" }), 400, /"no-such-agent" was not found/);

  const prompt = 'Write $(this) down; "as it is" $&';
  const { worktree, sessionId } = await api.post<Task>("/tasks", { repoId: repo.id, agent: "scribe", prompt });
  const tree = forest.tree(worktree);
  await forest.expect(tree, { added: 1, agent: "scribe" });
  const session = await daemon.untilSession(sessionId, ({ pid }) => pid);
  assert.deepEqual([standingOf(session), session.activity], ["unknown", null]);
  const path = `note-${session.pid}.txt`;
  assert.equal(await Deno.readTextFile(join(tree.path, path)), prompt);
  await refused(api.post(`/sessions/${sessionId}/prompt`, { text: "y" }), 409, /state is unknown/);
  await refused(api.post(`${tree.url}/agent-review`, { agent: "scribe" }), 400, /cannot be kept from changing files/);

  await api.post(`${tree.url}/comments`, { path, side: "new", line: 1, quote: prompt, text: "Shorter, please" });
  const delivery = await api.post<Delivery>(`${tree.url}/comments/send`, {});
  const { pid } = await daemon.untilSession(delivery.sessionId, ({ pid }) => pid);
  await daemon.untilWorktree(tree.id, ({ added }) => added > 1);
  assert.match(await Deno.readTextFile(join(tree.path, `note-${pid}.txt`)), /Shorter, please/);

  await forest.configure({ check: `test -e ${path}` });
  const queue = new TestQueue(daemon, repo.id);
  await queue.join([tree]);
  await queue.expect(tree, "landed");
});

Deno.test("a mistake in the config file's agents is named", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.root, "config.jsonc");
  const read = (agents: unknown) => (Deno.writeTextFileSync(path, JSON.stringify({ agents })), readConfigFile(path));
  assert.deepEqual(read({ aider: " ./aider  --yes " }), { agents: { aider: [join(sandbox.root, "aider"), "--yes"] } });
  assert.throws(() => read(["aider"]), /takes names and commands/);
  assert.throws(() => read({ codex: "codex" }), /"codex" is taken/);
  assert.throws(() => read({ "my agent": "aider" }), /letters, digits and hyphens/);
  assert.throws(() => read({ aider: [] }), /starts with its program/);
  assert.throws(() => read({ aider: "aider -m '{prompt}'" }), /as a list of words/);
});
