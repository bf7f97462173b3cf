// Records each turn that an agent takes in a worktree, with a checkpoint at either end. No failure here stops a turn.

import type { Emitter } from "../../../protocol/emitter.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import type { TurnEnded, TurnStarted } from "../../agents/adapter.ts";
import { newId } from "../../platform/ids.ts";
import type { Log } from "../../platform/log.ts";
import type { Hold, PromptHold, TurnHolds } from "../../sessions/turn_holds.ts";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import type { TurnRecord } from "../checkpoints/records.ts";
import type { Dependencies } from "../dependencies.ts";
import type { GateOpening, SetupGate } from "../setup_gate.ts";
import { noteAbout, withoutNote } from "./note.ts";
import { rangeBetween, totalsOf } from "./range.ts";
import { checkpointBefore, type Transcripts, type TranscriptTurn, transcriptTurns } from "./unseen.ts";

const MAX_PROMPT_CHARS = 16_000;
/** A prompt and the start of its turn are reported within this of each other, in either order. */
const SAME_MOMENT_MS = 5000;

type Session = Pick<SessionSummary, "id" | "worktreeId" | "claudeSessionId" | "activity" | "createdAt" | "readOnly">;
type Listenable<T> = Pick<Emitter<T>, "on">;

export interface TurnSources {
  sessions: {
    holds: TurnHolds;
    turns: Listenable<{ session: { id: string }; event: TurnStarted | TurnEnded }>;
    changed: Listenable<Session>;
    list(): Session[];
    find(id: string): Session | undefined;
    agent(id: string): { currentTurn?: TurnStarted } | undefined;
  };
  transcripts: Transcripts;
  setup: { gate: SetupGate };
}

/** A checkpoint at one end of a turn. */
interface Boundary {
  /** Null if it failed. */
  commit: Promise<string | null>;
  takenAt?: number;
  /** When the session was stopped for it, if it was. */
  heldAt?: number;
}

interface OpenTurn {
  worktreeId: string;
  record: Omit<TurnRecord, "seriesId">;
  /** Absent if it began while no daemon ran, or under an earlier one. Turns may then have gone unseen. */
  start?: Boundary;
  end?: Boundary;
}

export class TurnRecorder extends DisposableStack {
  readonly #log: Log;
  readonly #deps: Dependencies & TurnSources;
  readonly #checkpoints: Checkpoints;
  readonly #openedAt = Date.now();
  /** By session, as are the checkpoints that were made for a prompt whose turn is yet to start. */
  readonly #open = new Map<string, OpenTurn>();
  readonly #prepared = new Map<string, Boundary & { prompt: string }>();
  /** Sessions from before this daemon, until they have said whether they are in a turn. */
  readonly #unsettled = new Set<string>();

  constructor(log: Log, deps: Dependencies & TurnSources & { checkpoints: Checkpoints }) {
    super();
    [this.#log, this.#deps, this.#checkpoints] = [log, deps, deps.checkpoints];
    const { sessions, scripts, worktrees } = deps;
    this.defer(sessions.holds.prompts.on((hold) => this.#holdPrompt(hold)));
    this.defer(sessions.holds.endings.on((hold) => this.#holdEnding(hold)));
    this.defer(sessions.holds.notes.on(({ sessionId, add }) => this.#addNote(sessionId, add)));
    this.defer(sessions.turns.on(({ session: { id }, event }) => {
      event.type === "TurnStarted" ? this.#start(id, event) : this.#end(id, event);
    }));
    this.defer(sessions.changed.on(({ id }) => this.#settle(id)));
    this.defer(deps.setup.gate.opening.on((opening) => this.#startAfterSetup(opening)));
    this.defer(scripts.changed.on(() => this.#open.forEach((turn) => this.#noteSetup(turn))));

    for (const { id: worktreeId } of worktrees.list()) {
      for (const record of this.#checkpoints.turnsOf(worktreeId).filter(({ endedAt }) => endedAt === null)) {
        // The end of the session's earlier turn could not be saved, and is lost.
        const earlier = this.#open.get(record.sessionId);
        if (earlier) {
          this.#later(earlier.worktreeId, () => this.#save(endedWithNoCheckpoint(earlier, record.startedAt)));
        }
        this.#open.set(record.sessionId, { worktreeId, record: structuredClone(record) });
      }
    }
    for (const id of [...this.#open.keys(), ...sessions.list().map(({ id }) => id)]) this.#unsettled.add(id);
    for (const id of this.#unsettled) this.#settle(id);
  }

  /** What happened before this daemon listened raised no event, so the session's state has to tell. */
  #settle(sessionId: string): void {
    if (!this.#unsettled.has(sessionId)) return;
    const { sessions } = this.#deps;
    const session = sessions.find(sessionId);
    const current = session && sessions.agent(sessionId)?.currentTurn;
    if (current) this.#start(sessionId, current);
    else if (session?.activity !== "busy") this.#end(sessionId);
  }

  #holdPrompt({ sessionId, text, waitFor, worktreeId = this.#worktreeOf(sessionId) }: PromptHold): void {
    const open = this.#open.get(sessionId);
    if (!open) {
      if (!worktreeId) return;
      const boundary = Object.assign(this.#capture(worktreeId), { heldAt: Date.now(), prompt: text });
      this.#prepared.set(sessionId, boundary);
      return waitFor(boundary.commit);
    }
    // Any other prompt was held already, or was typed in the middle of the turn.
    const { start, record } = open;
    if (!start || start.heldAt || Date.now() - record.startedAt > SAME_MOMENT_MS) return;
    start.heldAt = Date.now();
    record.prompt ||= clip(text);
    waitFor(start.commit);
    this.#later(open.worktreeId, () => this.#save(open));
  }

  #holdEnding({ sessionId, waitFor }: Hold): void {
    const open = this.#open.get(sessionId);
    if (!open || this.#unsettled.has(sessionId)) return;
    open.end = Object.assign(this.#capture(open.worktreeId), { heldAt: Date.now() });
    waitFor(open.end.commit);
  }

  #addNote(sessionId: string, add: (note: string) => void): void {
    const { worktreeId, claudeSessionId = null } = this.#deps.sessions.find(sessionId) ?? {};
    if (!worktreeId) return;
    const [undos, turns] = [this.#checkpoints.undosOf(worktreeId), this.#checkpoints.turnsOf(worktreeId)];
    const note = noteAbout(undos, turns, claudeSessionId);
    if (note) add(note);
  }

  #start(sessionId: string, { at, prompt }: TurnStarted): void {
    const prepared = this.#prepared.get(sessionId);
    this.#prepared.delete(sessionId);
    const isLate = this.#unsettled.delete(sessionId) && at < this.#openedAt;
    const session = this.#deps.sessions.find(sessionId);
    const worktreeId = this.#worktreeOf(sessionId);
    if (!session || !worktreeId || this.#open.has(sessionId)) return;

    const isPrepared = prepared &&
      (prompt ? prompt.includes(prepared.prompt) : Date.now() - prepared.heldAt! < SAME_MOMENT_MS);
    const record = blankRecord(session, at, (isPrepared ? prepared.prompt : prompt) ?? "");
    const start = isPrepared ? prepared : isLate ? undefined : this.#capture(worktreeId);
    const turn = { worktreeId, record, start };
    if (!start) record.caveats.push("missed_start");
    this.#open.set(sessionId, turn);
    this.#noteSetup(turn);
    this.#later(worktreeId, async () => {
      const commit = start?.commit ?? checkpointBefore(this.#checkpoints, worktreeId, at);
      record.before = await (commit ?? this.#tryCapture(worktreeId));
      await this.#save(turn);
    });
  }

  /** Without an `ending`, or without an open turn, it ended unseen. */
  #end(sessionId: string, ending?: TurnEnded): void {
    const open = this.#open.get(sessionId);
    const session = this.#deps.sessions.find(sessionId);
    const wasSeen = !this.#unsettled.delete(sessionId);
    const endedAt = Date.now();
    this.#open.delete(sessionId);
    this.#prepared.delete(sessionId);
    const worktreeId = open?.worktreeId ?? this.#worktreeOf(sessionId);
    if (!worktreeId) return;
    if (open) open.record.claudeSessionId ??= session?.claudeSessionId ?? null;
    if (open && !wasSeen) open.record.caveats.push("missed_end");
    const end = open && (open.end ?? this.#capture(worktreeId));
    const wasHeld = open && this.#isHeld(open);

    this.#later(worktreeId, async () => {
      const needsTranscript = !open?.start || !open.record.prompt;
      const unrecorded = needsTranscript ? await this.#unrecorded(worktreeId, session, endedAt) : [];
      const [first, ...others] = open?.start ? unrecorded.slice(-1) : unrecorded.filter(({ isLocal }) => !isLocal);
      const turn = open ?? (session && first && this.#missedTurn(worktreeId, session, first));
      if (!turn) return;
      const { record } = turn;
      record.prompt ||= clip(first?.prompt ?? "");
      if (first && !turn.start) record.startedAt = Math.min(record.startedAt, first.startedAt);
      record.endedAt = first && (others.length > 0 || !open || !wasSeen) ? first.endedAt : endedAt;
      record.after = await (end?.commit ?? (record.before && this.#tryCapture(worktreeId)));
      if (end && wasSeen && !this.#wasInTime(end, end.heldAt ?? endedAt)) record.caveats.push("missed_end");
      if (others.length > 0) record.caveats.push("later_turns");
      if (wasHeld && record.after) startFrom(record, record.after);
      await this.#close(turn, ending);
      for (const { prompt, startedAt, endedAt } of others) {
        await this.#save({ worktreeId, record: { ...blankRecord(session!, startedAt, prompt), endedAt } });
      }
    });
  }

  async #close(turn: OpenTurn, ending: TurnEnded | undefined): Promise<void> {
    const { worktreeId, record } = turn;
    const { worktrees, repos } = this.#deps;
    const hasReplied = (ending?.outcome?.at ?? 0) >= record.startedAt;
    const isCommand = /^([/!]|$)/.test(record.prompt) && !hasReplied;
    if (isCommand && record.before === record.after) return await this.#checkpoints.deleteTurn(worktreeId, record.id);

    if (record.before && record.after) {
      const tracker = repos.tracker(worktrees.get(worktreeId).repoId);
      const range = await rangeBetween(tracker, record.before, record.after).catch(this.#failure(worktreeId));
      Object.assign(record, range ? totalsOf(range.files) : { after: null });
    }
    record.wasTold = !!turn.start?.heldAt && !isCommand && !ending?.withdrawnPrompt && !ending?.refusedPrompt;
    await this.#save(turn);
  }

  #missedTurn(worktreeId: string, session: Session, { startedAt, prompt }: TranscriptTurn): OpenTurn {
    const record = blankRecord(session, startedAt, prompt);
    record.before = checkpointBefore(this.#checkpoints, worktreeId, startedAt) ?? null;
    record.caveats.push("missed_start", "missed_end");
    return { worktreeId, record };
  }

  /** The session's turns since the last one that was recorded whole. */
  async #unrecorded(worktreeId: string, session: Session | undefined, until: number): Promise<TranscriptTurn[]> {
    if (!session?.claudeSessionId) return [];
    const own = this.#checkpoints.turnsOf(worktreeId).filter(({ sessionId }) => sessionId === session.id);
    const since = Math.max(session.createdAt, ...own.map(({ endedAt }) => endedAt ?? 0));
    const turns = transcriptTurns(this.#deps.transcripts, session.claudeSessionId, { since, until });
    return await turns.catch(this.#failure(worktreeId)) ?? [];
  }

  /** A turn that has waited for setup has changed nothing so far, so its changes are counted from here. */
  #startAfterSetup({ worktreeId, waitFor }: GateOpening): void {
    const turn = this.#open.values().find((it) => it.worktreeId === worktreeId && this.#isHeld(it));
    if (!turn) return;
    const restart = async (): Promise<void> => {
      const commit = await this.#tryCapture(worktreeId);
      if (!commit) return;
      startFrom(turn.record, commit);
      await this.#save(turn);
    };
    waitFor(this.#checkpoints.inOrder(worktreeId, restart).catch(this.#failure(worktreeId)));
  }

  /** A slash command or a shell command does not stop at the gate. */
  #isHeld({ worktreeId, record }: OpenTurn): boolean {
    return this.#deps.setup.gate.heldSessionIn(worktreeId) === record.sessionId && /^[^/!]/.test(record.prompt);
  }

  #noteSetup({ worktreeId, record: { caveats } }: OpenTurn): void {
    if (!caveats.includes("setup") && this.#deps.scripts.isRunning({ worktreeId, name: "setup" })) {
      caveats.push("setup");
    }
  }

  #save({ worktreeId, record, start }: OpenTurn): Promise<void> {
    const isMissed = start && !(start.heldAt && this.#wasInTime(start, start.heldAt));
    const caveats = [...isMissed ? ["missed_start" as const] : [], ...record.caveats];
    const save = (change: Partial<TurnRecord> = {}): Promise<void> =>
      this.#checkpoints.saveTurn(worktreeId, { ...record, caveats, ...change });
    // A checkpoint that cannot be pinned must not keep the turn from being listed, or from ending.
    return save().catch(() => save({ before: null, after: null }));
  }

  #wasInTime({ takenAt = Infinity }: Boundary, since: number): boolean {
    return takenAt <= since + this.#deps.sessions.holds.limitMs;
  }

  #capture(worktreeId: string): Boundary {
    const boundary: Boundary = {
      commit: this.#checkpoints.inOrder(worktreeId, () => this.#tryCapture(worktreeId))
        .finally(() => boundary.takenAt = Date.now()),
    };
    return boundary;
  }

  async #tryCapture(worktreeId: string): Promise<string | null> {
    return await this.#checkpoints.captureCommit(worktreeId).catch(this.#failure(worktreeId)) ?? null;
  }

  #later(worktreeId: string, work: () => Promise<void>): void {
    this.#checkpoints.inOrder(worktreeId, work).catch(this.#failure(worktreeId));
  }

  #failure(worktreeId: string): (error: unknown) => void {
    return this.#log.failure("checkpoint", { worktreeId });
  }

  #worktreeOf(sessionId: string): string | undefined {
    const session = this.#deps.sessions.find(sessionId);
    return session?.readOnly ? undefined : session?.worktreeId ?? undefined;
  }
}

function blankRecord(
  { id: sessionId, claudeSessionId }: Session,
  startedAt: number,
  prompt: string,
): OpenTurn["record"] {
  return {
    ...{ id: newId(), sessionId, claudeSessionId, prompt: clip(prompt), startedAt, endedAt: null },
    ...{ before: null, after: null, caveats: [], wasTold: false },
    ...totalsOf([]),
  };
}

/** `commit` holds all that setup has written. */
function startFrom(record: OpenTurn["record"], commit: string): void {
  record.before = commit;
  record.caveats = record.caveats.filter((caveat) => caveat !== "setup");
}

function endedWithNoCheckpoint(turn: OpenTurn, endedAt: number): OpenTurn {
  return { ...turn, record: { ...turn.record, endedAt } };
}

function clip(prompt: string): string {
  return withoutNote(prompt).slice(0, MAX_PROMPT_CHARS).toWellFormed();
}
