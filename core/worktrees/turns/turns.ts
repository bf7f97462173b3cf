// Reading the turns that were recorded.

import type { Turn, TurnCaveat } from "../../../protocol/turns.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import type { TurnRecord, UndoRecord } from "../checkpoints/records.ts";
import type { Dependencies } from "../dependencies.ts";
import { rangeBetween, totalsOf, type TurnRange } from "./range.ts";

export class Turns {
  readonly #checkpoints: Checkpoints;
  readonly #deps: Dependencies;

  constructor(checkpoints: Checkpoints, deps: Dependencies) {
    this.#checkpoints = checkpoints;
    this.#deps = deps;
  }

  /** Newest first. A turn under way counts what it has changed so far. */
  async list(worktreeId: string): Promise<Turn[]> {
    const turns = await this.#recorded(this.#deps.worktrees.get(worktreeId).id);
    for (const turn of turns.filter(({ endedAt, canRewind }) => endedAt === null && canRewind)) {
      const range = await this.range(worktreeId, turn.id).catch(() => undefined);
      if (range) Object.assign(turn, totalsOf(range.files));
    }
    return turns;
  }

  /** Newest first, in whichever worktrees. Only those that have ended. */
  async ofConversation(conversationId: string): Promise<Turn[]> {
    const isIn = ({ claudeSessionId }: Pick<Turn, "claudeSessionId">): boolean => claudeSessionId === conversationId;
    const worktrees = this.#deps.worktrees.list().filter(({ id }) => this.#checkpoints.turnsOf(id).some(isIn));
    const turns = (await Promise.all(worktrees.map(({ id }) => this.#recorded(id)))).flat();
    return turns.filter((turn) => isIn(turn) && turn.endedAt !== null).sort((a, b) => b.startedAt - a.startedAt);
  }

  get(worktreeId: string, turnId: string): TurnRecord {
    const turn = this.#checkpoints.turnsOf(this.#deps.worktrees.get(worktreeId).id).find(({ id }) => id === turnId);
    if (!turn) throw new Refusal("not_found", `There is no turn "${turnId}" in this worktree. It may be too old`);
    return turn;
  }

  checkpointOf(worktreeId: string, turnId: string, side: "before" | "after"): string {
    const commit = this.get(worktreeId, turnId)[side];
    if (!commit) throw new Refusal("conflict", `There is no checkpoint from ${side} that turn`, "no_checkpoint");
    return commit;
  }

  /** A turn under way ends at the present. */
  async range(worktreeId: string, turnId: string): Promise<TurnRange> {
    const tracker = this.#deps.repos.tracker(this.#deps.worktrees.get(worktreeId).repoId);
    const { endedAt } = await this.#checkpoints.inOrder(worktreeId, () => this.get(worktreeId, turnId));
    const before = this.checkpointOf(worktreeId, turnId, "before");
    const after = endedAt === null
      ? await this.#checkpoints.captureCommit(worktreeId)
      : this.checkpointOf(worktreeId, turnId, "after");
    return await rangeBetween(tracker, before, after);
  }

  /** Waits for a turn that is being saved. */
  async #recorded(worktreeId: string): Promise<Turn[]> {
    const records = await this.#checkpoints.inOrder(worktreeId, () => this.#checkpoints.turnsOf(worktreeId));
    const undos = this.#checkpoints.undosOf(worktreeId);
    return records.toReversed().map((record) => {
      const { seriesId: _series, wasTold: _told, before, after: _after, ...turn } = record;
      const caveats = caveatsOf(record, records);
      return { ...turn, worktreeId, caveats, canRewind: before !== null, isRewound: isRewound(record, undos) };
    });
  }
}

function caveatsOf(turn: TurnRecord, all: TurnRecord[]): TurnCaveat[] {
  if (turn.before === null || (turn.endedAt !== null && turn.after === null)) return ["unknown"];
  const overlaps = ({ sessionId, startedAt, endedAt }: TurnRecord): boolean =>
    sessionId !== turn.sessionId && startedAt < (turn.endedAt ?? Infinity) && turn.startedAt < (endedAt ?? Infinity);
  return all.some(overlaps) ? [...turn.caveats, "overlap"] : turn.caveats;
}

/** Follows the steps back from the present. A step that a later one went back past no longer counts. */
function isRewound({ startedAt }: TurnRecord, undos: UndoRecord[]): boolean {
  let reached = Infinity;
  for (const { at, backTo, state } of undos.toReversed()) {
    if (at <= startedAt) break;
    if (backTo === undefined || at >= reached || state === "writing" || state === "cut_short") continue;
    if (backTo <= startedAt) return true;
    reached = backTo;
  }
  return false;
}
