// The history and conversation routes of the real daemon, over recorded transcripts and a live Claude's.

import assert from "node:assert/strict";
import { globSync, statSync } from "node:fs";
import type { ConversationPage } from "../../protocol/conversation.ts";
import type { HistoryList } from "../../protocol/history.ts";
import { prepareClaude } from "../support/claude.ts";
import { TestDaemon } from "../support/daemon.ts";
import { outline } from "../support/history.ts";
import { TestRepo } from "../support/repo.ts";
import { Sandbox } from "../support/sandbox.ts";
import { say, ScriptedModel, TITLE, tool } from "../support/scripted_model.ts";
import { copyRecorded, RECORDED } from "../support/transcripts.ts";
import { until } from "../support/until.ts";

/** Reads the conversation again each time that the daemon says it changed. */
function untilConversation({ api, client }: TestDaemon, id: string, check: (page: ConversationPage) => unknown) {
  let page: ConversationPage;
  return until(
    () => `${check} in ${JSON.stringify(page, null, 2)}`,
    { on: (listener) => client.watch(`conversation:${id}`, listener) },
    async () => !!check(page = await api.get<ConversationPage>(`/history/${id}/entries`)) && page,
  );
}

Deno.test("past conversations are listed and read, bad requests are refused, and no transcript is touched", async () => {
  await using sandbox = new Sandbox();
  copyRecorded(sandbox.claudeDir);
  const onDisk = () =>
    globSync(`${sandbox.claudeDir}/projects/**`).sort().map((path) => [path, statSync(path).mtimeMs]);
  const before = onDisk();
  await using daemon = await TestDaemon.start(sandbox);
  const { api, client } = daemon;

  const { items } = await until("the index", { on: (listener) => client.watch("history", listener) }, async () => {
    const list = await api.get<HistoryList>("/history?q=cart-fix");
    return !list.indexing && list;
  });
  assert.deepEqual(items.map((item) => ({ ...item, updatedAt: new Date(item.updatedAt).toISOString().slice(0, 16) })), [
    {
      claudeSessionId: RECORDED.long,
      cwd: "/home/dev/code/shop",
      title: "cart-fix",
      match: { entryId: "63953-0", snippet: "/rename cart-fix" },
      agent: "claude",
      gitBranch: "fix",
      lastPrompt: "wt @bash:pwd",
      updatedAt: "2026-12-25T11:03",
      live: false,
    },
  ]);

  const path = `/history/${RECORDED.long}`;
  const { entries, end } = await api.get<ConversationPage>(`${path}/entries`);
  assert.deepEqual(await api.get(`${path}/entries/${entries[0]!.id}`), entries[0]);
  assert.deepEqual(await api.post(`${path}/seen`, { offset: end }), { seen: end });

  await assert.rejects(api.get(`${path}/entries?before=-1`), { status: 400, message: /"before".*byte offset/ });
  await assert.rejects(api.post(`${path}/seen`, { offset: "end" }), { status: 400 });
  await assert.rejects(api.get("/history?cursor=x"), { status: 400 });
  await assert.rejects(api.get(`${path}/entries/7-0`), { status: 404 });
  await assert.rejects(api.get(`${path}/entries?subagent=..%2F..%2F${RECORDED.long}`), { status: 404 });
  await assert.rejects(api.get(`/history/${crypto.randomUUID()}/entries`), { status: 404, code: "no_transcript" });
  assert.deepEqual(onDisk(), before);
});

Deno.test("a live Claude's conversation is followed, with its subagent and its to-do list", async () => {
  await using sandbox = new Sandbox();
  await using model = new ScriptedModel({
    todos: () => [
      [tool("TaskCreate", { subject: "Add the table", description: "For coupons" })],
      [tool("TaskCreate", { subject: "Write tests", description: "For coupons" })],
      [tool("TaskUpdate", { taskId: "1", status: "in_progress" })],
      [say("Planned.")],
    ],
  });
  // Claude Code 2.1.358 keeps no to-do list for its default model unless told to.
  sandbox.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = "1";
  const { path: cwd } = TestRepo.create(sandbox);
  await prepareClaude(sandbox, model, { trusted: [cwd] });
  await using daemon = await TestDaemon.start(sandbox);
  const session = await daemon.startSession({ command: "claude", cwd });
  const id = (await daemon.untilSession(session.id, ({ activity }) => activity === "idle")).claudeSessionId!;
  assert.deepEqual((await daemon.api.get<ConversationPage>(`/history/${id}/entries`)).entries, []);

  await daemon.api.post(`/sessions/${session.id}/prompt`, { text: "Plan it @todos" });
  const { tally } = await untilConversation(
    daemon,
    id,
    ({ entries, tally }) => tally && outline(entries).includes("reply: Planned."),
  );
  assert.deepEqual(tally?.todos, [
    { text: "Add the table", status: "in_progress" },
    { text: "Write tests", status: "pending" },
  ]);
  assert.deepEqual([tally?.tokens.output, tally?.contextTokens], [4 * 42, 10_500]);

  await daemon.api.post(`/sessions/${session.id}/prompt`, { text: "Explore @agent" });
  // A quick subagent's notice of finishing comes between the call and its result.
  const { entries } = await untilConversation(
    daemon,
    id,
    ({ entries }) => /Help out,.*done/.test(outline(entries).join()),
  );
  const agentId = entries.findLast((entry) => entry.kind === "result")?.agentId;
  const subagent = await until(
    "the subagent's reply",
    { on: (listener) => daemon.client.watch(`conversation:${id}/${agentId}`, listener) },
    async () => {
      const { entries } = await daemon.api.get<ConversationPage>(`/history/${id}/entries?subagent=${agentId}`);
      return entries.length > 1 && entries;
    },
  );
  assert.deepEqual(outline(subagent), ["prompt: Look around", "reply: You said: Look around"]);

  const [item] = (await daemon.api.get<HistoryList>("/history")).items;
  assert.deepEqual([item?.claudeSessionId, item?.cwd, item?.title, item?.live], [id, cwd, TITLE, true]);
});
