// Has the real Claude take a turn in a worktree, checks the result, rewinds the turn and undoes the rewind.

import assert from "node:assert/strict";
import type { CheckReport } from "../../protocol/check_report.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Turn, Undo } from "../../protocol/turns.ts";
import type { Repo } from "../../protocol/worktrees.ts";
import { TestRepo } from "../support/repo.ts";
import { stateOf } from "../support/turns.ts";
import type { Dice } from "./dice.ts";
import type { Actor, Stage } from "./stage.ts";

export async function rewinder(stage: Stage, dice: Dice): Promise<Actor> {
  const { rig, rig: { daemon, model, sandbox } } = stage;
  const main = TestRepo.create(sandbox, "orchard", { "crop.txt": "green-0\n" });
  const tree = main.worktree("harvest");
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: main.path });
  await daemon.api.patch(`/repos/${repoId}`, { check: "grep -q green crop.txt" });
  const claude = await rig.claude({ cwd: tree.path, permissionMode: "acceptEdits" });
  await claude.choose(await claude.dialog(), /Yes, I trust/);
  stage.residents.push(await claude.idle());
  const path = `/worktrees/${(await claude.until(({ worktreeId }) => worktreeId)).worktreeId}`;
  let rounds = 0;

  async function takeTurn(crop: string): Promise<Turn> {
    const text = `Pick @bash:echo ${crop} > crop.txt`;
    await stage.insist("prompt", `/sessions/${claude.id}/prompt`, { text });
    const heard = (step: number) => model.requests.filter((it) => it.prompt.includes(text) && it.step === step).length;
    let [turns, all]: Turn[][] = [[], []];
    let session: SessionSummary | undefined;
    const seen = () => JSON.stringify({ heard: [heard(0), heard(1)], latest: all.slice(0, 2), session }, null, 2);
    await stage.until(() => `the end of "${text}" in ${seen()}`, async () => {
      session = await stage.get<SessionSummary>(`/sessions/${claude.id}`);
      if (!heard(1) || session.activity !== "idle") return false;
      all = await stage.list<Turn>(`${path}/turns`);
      turns = all.filter(({ prompt }) => prompt === text);
      return turns[0]?.endedAt;
    });
    assert.deepEqual([heard(0), turns.length], [1, 1], `"${text}" was sent or recorded twice: ${seen()}`);
    stage.count(turns[0].caveats.length > 0 ? "turns with a caveat" : "exact turns");
    if (turns[0].caveats.length === 0) assert.deepEqual(turns[0].firstFiles.map(({ path }) => path), ["crop.txt"]);
    return turns[0];
  }

  async function check(): Promise<void> {
    while (!await stage.attempt("check", (api) => api.post(`${path}/check`)));
    let report: CheckReport | undefined;
    await stage.until(() => `a result, not ${JSON.stringify(report)}`, async () => {
      report = await stage.get<CheckReport>(`${path}/check`);
      return report.state !== "queued" && report.state !== "running";
    });
    assert.equal(report!.state, tree.read("crop.txt").includes("green") ? "passed" : "failed", JSON.stringify(report));
  }

  /** A step that was cut off is taken again. Undoing the first of them brings everything back. */
  async function rewindAndUndo(turn: Turn, cropBefore: string): Promise<void> {
    const before = stateOf(tree.write({ "notes.txt": `By hand, after ${turn.prompt}\n` }));
    const since = Date.now();
    const steps = async () => (await stage.list<Undo>(`${path}/undos`)).filter(({ at }) => at >= since);
    while (!await stage.attempt("rewind", (api) => api.post(`${path}/rewind`, { turnId: turn.id })));
    if (turn.caveats.length === 0) assert.equal(tree.read("crop.txt"), cropBefore, "A rewind went to the wrong place");
    for (let first; (first = (await steps()).at(-1)!).state !== "undone";) {
      const undoId = first.id;
      await stage.attempt("undo", (api) => api.post(`${path}/undo`, { undoId }));
    }
    assert.deepEqual(stateOf(tree), before, "A rewind lost work");
  }

  return {
    async round() {
      const cropBefore = tree.read("crop.txt");
      const turn = await takeTurn(`${dice.pick(["green", "red"])}-${++rounds}`);
      await check();
      if (turn.canRewind) await rewindAndUndo(turn, cropBefore);
    },
  };
}
