// One story, told to each real agent.

import assert from "node:assert/strict";
import { agentName } from "../../../protocol/agents.ts";
import type { Delivery } from "../../../protocol/changes.ts";
import type { ConversationPage } from "../../../protocol/conversation.ts";
import type { HistoryList } from "../../../protocol/history.ts";
import type { List } from "../../../protocol/rest.ts";
import type { Turn } from "../../../protocol/turns.ts";
import { AGENTS, AgentsRig } from "../../support/agents_rig.ts";
import { numbered, refused } from "../../support/forest.ts";
import { TestQueue } from "../../support/landings.ts";
import { until } from "../../support/until.ts";

for (const agent of AGENTS) {
  Deno.test(`${agentName(agent)} takes a task from its prompt to main`, async (t) => {
    await using rig = await AgentsRig.start();
    const { daemon } = rig;
    const model = rig.models[agent];
    await daemon.api.post("/push/subscriptions", rig.push.subscription());
    let { tree, session } = await rig.task({ agent, branch: "fix-cart", prompt: "@bash:touch built.txt" });
    const watching = (topic: "history" | `turns:${string}`) => ({
      on: (look: () => void) => daemon.client.watch(topic, look),
    });

    await t.step("a command is pushed, outlives the daemon, and takes one answer", async () => {
      const dialog = await session.dialog();
      assert.deepEqual([dialog.kind, dialog.title, dialog.detail], ["permission", "Run a command", "touch built.txt"]);
      assert.equal((await session.get()).activity, "waiting");
      const { body, data } = (await rig.push.push(/needs you/)).message.notification;
      assert.deepEqual([body, data.dialogId], ["Run a command\ntouch built.txt", dialog.id]);

      await daemon.restart("SIGKILL");
      await session.until((it) => it.dialog?.id === dialog.id);
      await refused(session.answer({ ...dialog, id: "another" }, { optionId: "allow" }), 409, /Cannot answer/);
      assert(!tree.has("built.txt"));
      await session.choose(dialog, "allow");
      await session.finished();
      assert(tree.has("built.txt"));
      await refused(session.choose(dialog, "allow"), 409, /already allowed/);
    });

    await t.step("an edit shows its diff, and a denial's reason reaches the model", async () => {
      await session.prompt("@write:denied.js");
      const dialog = await session.dialog();
      assert.match(dialog.detail, /^\+export const answer = 42;$/m);
      assert.deepEqual([dialog.format, dialog.description], ["diff", `${tree.path}/denied.js`]);
      await session.choose(dialog, "deny", "Use TypeScript");
      await session.until(({ outcome }) => outcome);
      assert(model.requests.at(-1)!.raw.includes("Use TypeScript"));
      assert(!tree.has("denied.js"));
    });

    await t.step("prompts wait for a turn, and Stop ends one", async () => {
      await session.prompt("@hold first");
      await model.request("@hold first");
      assert.deepEqual(await session.prompt("second, which ends in @README"), { queued: true });
      assert.equal((await session.get()).activity, "busy");
      model.release();
      await session.finished("You said: second, which ends in @README");

      await session.prompt("@hold for ever");
      await model.request("@hold for ever");
      await session.post("interrupt");
      assert.equal((await session.idle()).outcome, null);
    });

    await t.step("an error ends the turn", async () => {
      await session.prompt("@400");
      const { outcome } = await session.until(({ outcome }) => outcome?.kind === "error");
      assert.match(outcome!.message, /Scripted error 400/);
    });

    await t.step("a turn's changes are its own", async () => {
      await session.prompt("@write:answer.js");
      await session.choose(await session.dialog(), "allow");
      await session.finished();
      const turn = await until("the turn", watching(`turns:${tree.id}`), async () => {
        const [latest] = (await daemon.api.get<List<Turn>>(`${tree.url}/turns`)).items;
        return latest?.prompt === "@write:answer.js" && latest.files > 0 && latest;
      });
      assert.deepEqual([turn.files, turn.claudeSessionId], [1, (await session.get()).claudeSessionId]);
    });

    await t.step("the conversation is read, found and resumed", async () => {
      const { claudeSessionId } = await session.get();
      await daemon.untilRecorded(claudeSessionId, "answer = 42");
      const { entries, tally } = await daemon.api.get<ConversationPage>(`/history/${claudeSessionId}/entries`);
      assert.deepEqual(entries.slice(0, 4).map(({ kind }) => kind), ["prompt", "call", "result", "reply"]);
      assert(tally!.model && tally!.tokens.output > 0);
      await daemon.api.delete(`/sessions/${session.id}`);
      const found = await until(
        "a match",
        watching("history"),
        async () => (await daemon.api.get<HistoryList>("/history?q=README")).items[0],
      );
      assert.deepEqual([found.claudeSessionId, found.agent, found.cwd], [claudeSessionId, agent, tree.path]);

      session = await rig.startSession({ command: agent, resume: claudeSessionId!, prompt: "and again" });
      assert.equal((await session.finished("You said: and again")).claudeSessionId, claudeSessionId);
      assert((await model.request("and again")).raw.includes("touch built.txt"));
      await daemon.api.delete(`/sessions/${session.id}`);
    });

    await t.step("its review changes nothing, and the findings that are kept go to the task's agent", async () => {
      tree.write({ "list.txt": numbered({ 2: "price = 5 @review" }) });
      const { version } = await rig.untilChanges(tree, ({ files }) => files.length === 3);
      await daemon.api.post(`${tree.url}/agent-review`, { agent });
      await refused(daemon.api.post(`${tree.url}/agent-review`, { agent }), 409, /under way/);
      await daemon.restart("SIGKILL");
      const changes = await rig.untilChanges(tree, ({ agentReview }) => agentReview?.state !== "running");
      assert.deepEqual(changes.comments.map(({ author, line, quote, text }) => [author, line, quote, text]), [
        [agent, 2, "price = 5 @review", "Name the unit."],
        [agent, 3, "line 3", "This is never read."],
      ]);
      assert.deepEqual([changes.version, changes.agentReview?.remark], [
        version,
        "Two things.\n\nlist.txt:99: No such line.",
      ]);
      const { raw } = await model.request("Review the changes on fix-cart");
      if (agent === "claude") {
        const tools: string[] = JSON.parse(raw).tools.map(({ name }: { name: string }) => name);
        assert.deepEqual(["Read", "Edit", "Write", "Bash", "Agent"].filter((it) => tools.includes(it)), ["Read"]);
      }

      await daemon.api.delete(`${tree.url}/comments/${changes.comments[0]!.id}`);
      session = rig.session((await daemon.api.post<Delivery>(`${tree.url}/comments/send`, {})).sessionId);
      const { command, outcome, readOnly } = await session.finished("This is never read.");
      assert.deepEqual([command, readOnly, outcome!.message.includes("Name the unit")], [agent, undefined, false]);
    });

    await t.step("a failed check goes back to it from the landing queue, and a passed one lands", async () => {
      await daemon.api.patch(`/repos/${rig.repo.id}`, {
        check: "test -e fixed.txt || { echo @bash:touch fixed.txt; exit 1; }",
      });
      const queue = new TestQueue(daemon, rig.repo.id);
      await queue.join([tree], { fix: true });
      session = rig.session((await daemon.untilSession(null, (it) => it.dialog && it.command === agent)).id);
      tree.write({ "fixed.txt": "" });
      await session.choose(await session.dialog(), "deny");
      await queue.expect(tree, "needs_review", new RegExp(`${agentName(agent)} has worked on it`));
      await queue.join([tree]);
      await queue.expect(tree, "landed");
      assert(rig.main.has("answer.js"));
    });
  });
}
