// One look at a session: its screen, then the registry, then the transcript if a dialog needs explaining.

import type { Activity } from "../../../protocol/sessions.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import { matchCall } from "./dialogs/match.ts";
import { readElsewhere, type Reading, readScreen } from "./dialogs/reading.ts";
import { isSameCall, prepareCall, type ToolCall } from "./dialogs/tool_call.ts";
import type { RegistryEntry } from "./registry.ts";
import { parseDialog, type ScreenDialog, unknownDialog } from "./screen/parse.ts";
import { activityOf, hasSpinner, lookOf, statusEpochOf } from "./state.ts";
import type { ClaudeTranscripts } from "./transcripts/reader.ts";

/** A call that is not in the transcript this long after its dialog was drawn is not going to be. */
const TRANSCRIPT_LAG_MS = 5000;

/** Claude draws a dialog at once, or 600 ms after the last key. */
const DRAWING_MS = 2000;

export interface Observation {
  statusEpoch: string;
  activity: Activity;
  screen?: Screen;
  /** Present whenever it is waiting. */
  reading?: Reading;
}

export interface Sources {
  terminal?: TerminalProcess;
  transcripts: ClaudeTranscripts;
  /** Reads the registry now. */
  entry(): RegistryEntry | undefined;
  /** The call that a dialog in this status epoch is already known to be about. */
  knownCall(statusEpoch: string): ToolCall | undefined;
}

export class SessionObserver {
  readonly #sources: Sources;
  /** The last answer from the transcript. Claude redraws twice a second while it waits, which changes nothing. */
  #matched: { key: string; since: number; call?: ToolCall } | undefined;

  /** By a pending call's id, the status epoch in which its dialog was last seen. */
  #shownIn = new Map<string | undefined, string>();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  async observe(): Promise<Observation> {
    const screen = await this.#sources.terminal?.screen();
    // In this order, a dialog is never taken for one of an earlier status epoch.
    const entry = this.#sources.entry();
    const statusEpoch = statusEpochOf(entry);
    const { status, statusUpdatedAt = Infinity } = entry ?? {};
    const overdue = status === "waiting" && Date.now() - statusUpdatedAt > DRAWING_MS && screen && !parseDialog(screen);
    const look = screen && (overdue && hasSpinner(screen) ? "working" : lookOf(screen));
    const activity = activityOf({ status, report: screen?.report, look, overdue });
    if (activity !== "waiting") return { statusEpoch, activity, screen };
    if (!screen) {
      const pending = await this.#pending(entry);
      await Promise.all(pending.map(prepareCall));
      return { statusEpoch, activity, reading: readElsewhere(pending) };
    }

    const shown = parseDialog(screen) ?? unknownDialog(screen);
    const key = [statusEpoch, screen.inputs, shown.text].join();
    const matched = this.#matched?.key === key ? this.#matched : this.#matched = { key, since: Date.now() };
    if (Date.now() - matched.since < TRANSCRIPT_LAG_MS) matched.call ??= await this.#match(shown, entry);
    return { statusEpoch, activity, screen, reading: readScreen(shown, matched.call, screen.inputs) };
  }

  async #match(shown: ScreenDialog, entry: RegistryEntry | undefined): Promise<ToolCall | undefined> {
    if (shown.kind === "choice" || shown.kind === "unknown") return undefined;
    const statusEpoch = statusEpochOf(entry);
    const known = this.#sources.knownCall(statusEpoch);
    const pending = await this.#pending(entry);
    // A result reaches the transcript late. So of calls that read the same, one that has had its dialog comes last.
    const wasShown = ({ id }: ToolCall): number => Number((this.#shownIn.get(id) ?? statusEpoch) !== statusEpoch);
    const call = matchCall(shown, pending.toSorted((a, b) => wasShown(a) - wasShown(b)));
    this.#shownIn = new Map([...this.#shownIn].filter(([id]) => pending.some((it) => it.id === id)));
    if (call) this.#shownIn.set(call.id, statusEpoch);
    // Parallel calls share a status epoch, so the known one may be over. A plan comes alone, and its hook has all its text.
    const isKnown = known && call && (shown.kind === "plan" ? known.name === call.name : isSameCall(known, call));
    const matched = isKnown ? known : call;
    if (matched) await prepareCall(matched);
    return matched;
  }

  async #pending(entry: RegistryEntry | undefined): Promise<ToolCall[]> {
    return entry ? await this.#sources.transcripts.pendingCalls(entry.sessionId) : [];
  }
}
