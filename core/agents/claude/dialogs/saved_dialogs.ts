// Each session's open dialog in the store, so that it keeps its id when the daemon restarts.

import type { Dialog } from "../../../../protocol/dialogs.ts";
import type { Context } from "../../../context.ts";
import type { Table } from "../../../platform/store/table.ts";
import type { ToolCall } from "./tool_call.ts";

/** A larger call is not saved. After a restart it is read from the transcript, as a new dialog. */
const MAX_SAVED_CALL_CHARS = 200_000;
/** A row outlives its dialog only if the session ended while no daemon ran. */
const KEEP_MS = 90 * 24 * 3600_000;

/** What proves, even to the next daemon, that a dialog is still the same one. */
export interface DialogIdentity {
  id: string;
  openedAt: number;
  statusEpoch: string;
  kind: Dialog["kind"];
  call?: ToolCall;
  fingerprint?: string;
  outline?: string;
}

/** The store's format has other names for two of the fields. */
type StoredDialog = Omit<DialogIdentity, "statusEpoch" | "fingerprint"> & { stretch: string; face?: string };

export interface SavedDialog {
  get(): DialogIdentity | undefined;
  /** Resolves once it is on disk, or could not be saved: dialogs work on a full disk too. */
  keep(identity: DialogIdentity | undefined): Promise<void>;
}

export class SavedDialogs {
  readonly #table: Table<StoredDialog>;
  readonly #logFailure: (error: unknown) => void;

  constructor({ store, log }: Context) {
    this.#table = store.table("claude.dialogs");
    this.#logFailure = log.failure("claude.save");
    for (const [id, { openedAt }] of this.#table.entries()) if (Date.now() - openedAt > KEEP_MS) this.#keep(id);
  }

  of(sessionId: string): SavedDialog {
    return { get: () => this.#get(sessionId), keep: (identity) => this.#keep(sessionId, identity) };
  }

  #get(sessionId: string): DialogIdentity | undefined {
    const stored = this.#table.get(sessionId);
    if (!stored) return undefined;
    const { stretch: statusEpoch, face: fingerprint, ...rest } = stored;
    return { ...rest, statusEpoch, fingerprint };
  }

  #keep(sessionId: string, identity?: DialogIdentity): Promise<void> {
    if (!identity || JSON.stringify(identity.call ?? null).length > MAX_SAVED_CALL_CHARS) {
      return this.#table.delete(sessionId).catch(this.#logFailure);
    }
    const { statusEpoch: stretch, fingerprint: face, ...rest } = identity;
    return this.#table.set(sessionId, { ...rest, stretch, face }).catch(this.#logFailure);
  }
}
