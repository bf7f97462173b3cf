// Every running Claude Code process, by session: which are in Arboretum's terminals, and which were started by hand.

import { createHash } from "node:crypto";
import { Emitter } from "../../../protocol/emitter.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { Discovery, ExternalProcess, Remains } from "../adapter.ts";
import type { ConfigDirs } from "./config_dirs.ts";
import { endProcess } from "./end_process.ts";
import { Registry, type RegistryEntry } from "./registry.ts";
import type { ClaudeTranscripts } from "./transcripts/reader.ts";

export class ClaudeProcesses extends DisposableStack implements Discovery {
  /** Any entry has changed. */
  readonly changed: Emitter = new Emitter();
  readonly #transcripts: ClaudeTranscripts;
  readonly #registries = new Map<string, Registry>();
  readonly #terminals = new Map<string, TerminalProcess>();
  /** By session id. */
  #entries = new Map<string, RegistryEntry>();

  constructor(configDirs: ConfigDirs, transcripts: ClaudeTranscripts) {
    super();
    this.#transcripts = transcripts;
    for (const directory of configDirs.list()) this.#watch(directory);
    this.defer(configDirs.added.on((directory) => this.#watch(directory)));
  }

  /** Counts the Claude Code in that terminal as ours, until the returned function is called. */
  claim(terminal: TerminalProcess): () => void {
    const { id } = terminal.state;
    this.#terminals.set(id, terminal);
    this.#assign();
    // Its entry is left as it is, so that a process on its way out is not listed as started by hand.
    return () => void this.#terminals.delete(id);
  }

  /** As last read or, if `fresh`, as it is now. */
  entryOf(sessionId: string, fresh = false): RegistryEntry | undefined {
    const known = this.#entries.get(sessionId);
    if (fresh && known) this.#registries.get(known.configDir)?.refresh(known.pid);
    else if (fresh) this.refresh();
    return this.#entries.get(sessionId);
  }

  /** The ids of the sessions whose process holds that conversation. */
  holding(conversationId: string): string[] {
    return [...this.#entries].filter(([, entry]) => entry.sessionId === conversationId).map(([id]) => id);
  }

  list(): ExternalProcess[] {
    return [...this.#entries].filter(([id, entry]) => id === externalId(entry)).map(([id, entry]) => {
      const { pid, parent: parentPid, cwd, startedAt, entrypoint } = entry;
      return { id, pid, parentPid, cwd, startedAt, isInteractive: entrypoint === "cli" };
    });
  }

  refresh(): void {
    for (const registry of this.#registries.values()) registry.refresh();
  }

  async end({ id }: ExternalProcess): Promise<void> {
    const entry = this.#entries.get(id);
    if (entry) await endProcess(entry);
    this.refresh();
  }

  async inspectRemains({ pid, startedAt }: ExternalProcess, conversationId: string): Promise<Remains> {
    const isListed = this.#entries.values().some((entry) => entry.pid === pid && entry.startedAt === startedAt);
    // It turned out to be in a terminal of ours, and is as alive as ever.
    if (isListed) return { isResumable: false, wasKilled: false, endsMidTurn: false };
    const wasKilled = this.#registries.values().some((registry) => registry.hasLeftover(pid, startedAt));
    const last = (await this.#transcripts.latestTurn(conversationId)).findLast(({ kind }) => kind !== "notice");
    const endsMidTurn = ["prompt", "thinking", "call", "result"].includes(last?.kind ?? "");
    return { isResumable: last !== undefined, wasKilled, endsMidTurn };
  }

  #watch(configDir: string): void {
    const registry = this.use(new Registry(configDir));
    this.#registries.set(configDir, registry);
    registry.changed.on(() => this.#assign());
    this.#assign();
  }

  /** `claude` may be a wrapper script, so a terminal's entry is the oldest of its program and that program's children. */
  #assign(): void {
    const entries = [...this.#registries.values()].flatMap((it) => it.list()).sort((a, b) => a.startedAt - b.startedAt);
    const assigned = new Map<string, RegistryEntry>();
    for (const entry of entries) {
      // The daemon's own question about models and commands is no session.
      if (entry.parent === Deno.pid && entry.entrypoint !== "cli") continue;
      const owner = this.#terminals.values().find(({ state: { id, pid } }) =>
        !assigned.has(id) && [entry.pid, entry.parent, entry.group].includes(pid ?? NaN)
      );
      assigned.set(owner?.state.id ?? externalId(entry), entry);
    }
    this.#entries = assigned;
    this.changed.emit();
  }
}

function externalId({ pid, procStart, startedAt }: RegistryEntry): string {
  return createHash("sha256").update([pid, procStart, startedAt].join()).digest("hex").slice(0, 16);
}
