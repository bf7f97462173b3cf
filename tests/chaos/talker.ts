// Queues prompts for the real Claude and answers its dialogs, and holds both against what the model and the disk saw.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Answer, Dialog } from "../../protocol/dialogs.ts";
import { ApiError } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { bash, type Script } from "../support/scripted_model.ts";
import type { Dice } from "./dice.ts";
import type { Actor, Stage } from "./stage.ts";

/** `@job:a1 a2` asks to note each name in turn, so that one dialog follows another that looks nearly the same. */
export const job: Script = (names) => names.split(" ").map((name) => [bash(`echo ${name} >> ran.txt`)]);

/** The refusals that leave a dialog as it was, and ask the user to look again. */
const TRY_AGAIN = ["stale_dialog", "no_reaction"];

interface Job {
  text: string;
  /** One is to be allowed and the other denied, so an answer that slips to its neighbour shows. */
  names: string[];
  allowed: string;
  acknowledged: boolean;
}

export async function talker(stage: Stage, dice: Dice, letter: string): Promise<Actor> {
  const { rig, rig: { daemon, model } } = stage;
  const cwd = join(rig.project, letter);
  await Deno.mkdir(cwd);
  const claude = await rig.claude({ cwd });
  stage.residents.push(await claude.idle());
  const path = `/sessions/${claude.id}`;
  const jobs: Job[] = [];
  let previous: { name: string; answer: Answer } | undefined;

  const requests = () => model.requests.filter((request) => request.cwd === cwd);

  async function prompt(): Promise<Job> {
    const names = [1, 2].map((step) => `${letter}${jobs.length}.${step}`);
    const job = { text: `Work @job:${names.join(" ")}`, names, allowed: dice.pick(names), acknowledged: false };
    jobs.push(job);
    job.acknowledged = !!await stage.attempt("prompt", (api) => api.post(`${path}/prompt`, { text: job.text }));
    return job;
  }

  function send(answer: Answer) {
    return stage.attempt(
      "answer",
      (api) => dice.oneIn(2) ? api.post(`${path}/answer`, answer) : daemon.client.answer(claude.id, answer),
    );
  }

  async function answer(dialog: Dialog): Promise<void> {
    const name = dialog.detail.match(/^echo (\S+) >> ran\.txt$/)?.[1];
    assert(name && dialog.kind === "permission", `An unexpected dialog: ${JSON.stringify(dialog, null, 2)}`);
    if (previous && previous.name !== name) {
      // As from a phone that still shows the last card.
      const late = await send(previous.answer).catch((error) => assert.equal(error.code, "stale_dialog"));
      assert(!late, `The answer to ${previous.name} was taken while ${name} was open`);
      stage.count("late answers");
    }
    const intent = jobs.some(({ allowed }) => allowed === name) ? "allow" : "deny";
    const option = dialog.options.find((option) => option.intent === intent);
    assert(option, `No way to ${intent}: ${JSON.stringify(dialog, null, 2)}`);
    const text = intent === "deny" ? `Not ${name}` : undefined;
    previous = { name, answer: { dialogId: dialog.id, optionId: option.id, text } };
    await send(previous.answer).catch((error) => {
      if (!(error instanceof ApiError && TRY_AGAIN.includes(error.code))) throw error;
      stage.count(`answers refused as ${error.code}`);
    });
  }

  async function audit(): Promise<void> {
    const heard = requests().filter(({ step }) => step === 0).map(({ prompt }) => prompt);
    const due = jobs.filter(({ text, acknowledged }) => acknowledged || heard.includes(text));
    assert.deepEqual(heard, due.map(({ text }) => text), "A prompt was lost, changed, or sent twice");
    const ran = (await Deno.readTextFile(join(cwd, "ran.txt"))).trim().split("\n");
    assert.deepEqual(ran, due.map(({ allowed }) => allowed), "An answer reached the wrong dialog");
    for (const { text, names, allowed } of due) {
      const { results } = requests().findLast(({ prompt }) => prompt === text);
      const denied = names.findIndex((name) => name !== allowed);
      const reasons = results[denied]?.text.match(/Not \w+\.\d/g);
      assert.deepEqual(reasons, [`Not ${names[denied]}`], "A denial lost its reason, or ended the turn");
    }
  }

  return {
    async round() {
      // The queue keeps its order, so once an acknowledged prompt is done, no doubtful one is still on its way.
      let last = await prompt();
      while (!last.acknowledged || dice.oneIn(2)) last = await prompt();
      const isDone = () => requests().some(({ prompt, step }) => prompt === last.text && step === last.names.length);

      let session: SessionSummary;
      const what = () => `"${last.text}" to end, or a dialog, in ${JSON.stringify(session, null, 2)}`;
      const needsMe = async () => {
        session = await stage.get(path);
        return (session.dialog || (session.activity === "idle" && isDone())) && session;
      };
      while (true) {
        const { dialog } = await stage.until(what, needsMe);
        if (!dialog) return await audit();
        await answer(dialog);
      }
    },
  };
}
