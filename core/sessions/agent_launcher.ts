// Starts a conversation, resumes one or forks one. Claude itself would resume it anywhere, and twice at once.

import { statSync } from "node:fs";
import type { NewSession } from "../../protocol/sessions.ts";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { Refusal } from "../platform/refusal.ts";
import type { TerminalProcess } from "../terminal/terminal_process.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import type { History } from "../history/history.ts";
import { claudeArgv, fitsInArgument } from "../agents/claude/launch.ts";
import { PermissionModes } from "../agents/claude/permission_modes.ts";
import { isUnfinished, type Predecessor, predecessorsOf } from "./predecessors.ts";
import { type StoredPrompt, storedPrompt } from "./prompt_queue.ts";
import { cleanPrompt } from "./prompt_text.ts";
import { dropRows, SessionRow } from "./session_row.ts";
import type { Identity, Opening } from "../agents/claude/story.ts";

export interface StarterParts {
  sessions: TerminalService;
  history: History;
  /** The ids of the running sessions that hold a conversation, as of now. */
  holders(claudeSessionId: string): string[];
  end(sessionId: string): Promise<void>;
  /** The session has been started with a prompt. */
  expectTurn(sessionId: string): void;
}

interface Plan extends Opening, Pick<NewSession, "cols" | "rows"> {
  cwd: string;
  title: string | null;
  /** To follow `prompt`. */
  queue?: StoredPrompt[];
}

export class Starter {
  readonly #context: Context;
  readonly #parts: StarterParts;
  readonly #modes: PermissionModes;
  /** Conversations between the check that they are not live and their session's start. */
  readonly #resuming = new Set<string>();

  constructor(context: Context, parts: StarterParts) {
    this.#context = context;
    this.#parts = parts;
    this.#modes = new PermissionModes(context.options);
  }

  async start(request: NewSession): Promise<TerminalProcess> {
    const { resume, fork, takeOver = false, permissionMode, cols, rows, cwd = this.#context.options.home } = request;
    const prompt = cleanPrompt(request.prompt ?? "");
    if (fork && !resume) throw new Refusal("invalid", 'Cannot fork: "resume" must name the conversation to copy');
    if (permissionMode !== undefined) await this.#modes.check(permissionMode);

    const fresh: Plan = { claudeSessionId: crypto.randomUUID(), title: null, cwd, prompt, permissionMode, cols, rows };
    if (!resume) return await this.#launch(fresh);
    const past = await this.#parts.history.find(resume);
    if (!past && fork) throw noTranscript(resume);
    if (!past) return await this.#succeed(resume, takeOver, this.#startingOver(resume, fresh));

    assertDirectory(past.cwd);
    const copy = { ...fresh, resume, cwd: past.cwd, title: past.title };
    return await (fork ? this.#launch(copy) : this.#succeed(resume, takeOver, { ...copy, claudeSessionId: resume }));
  }

  /** A conversation of ours that has no transcript yet is started as it was the first time. */
  #startingOver(claudeSessionId: string, fresh: Plan): Plan {
    const { cwd, opening } = this.#predecessors(claudeSessionId).at(-1) ?? {};
    if (!cwd || !opening) throw noTranscript(claudeSessionId);
    assertDirectory(cwd);
    const { resume, prompt } = opening;
    const permissionMode = fresh.permissionMode ?? opening.permissionMode;
    return { ...fresh, cwd, resume, prompt, permissionMode, queue: fresh.prompt ? [storedPrompt(fresh.prompt)] : [] };
  }

  /** Starts the session that takes the place of a conversation's earlier ones, and sends what they did not. */
  async #succeed(claudeSessionId: string, takeOver: boolean, plan: Plan): Promise<TerminalProcess> {
    const { sessions, holders, end } = this.#parts;
    const live = holders(claudeSessionId);
    if (this.#resuming.has(claudeSessionId) || (live.length > 0 && !takeOver)) {
      const message = "Cannot resume the conversation: it is live in another session. Fork it, or take it over";
      throw new Refusal("conflict", message, "conversation_live");
    }
    this.#resuming.add(claudeSessionId);
    try {
      const { cwd, cols, rows, queue = [] } = plan;
      const argv = [this.#context.options.claudeBin];
      await sessions.assertStartable({ command: "claude", argv, cwd, cols, rows }, live);
      await Promise.all(live.map(end));
      const superseded = this.#predecessors(claudeSessionId).filter((it) => live.includes(it.id) || isUnfinished(it));
      const session = await this.#launch({ ...plan, queue: [...superseded.flatMap(({ unsent }) => unsent), ...queue] });
      // One may have been dismissed meanwhile.
      await Promise.all(superseded.filter(({ id }) => sessions.find(id)).map(({ id }) => sessions.forget(id)));
      return session;
    } finally {
      this.#resuming.delete(claudeSessionId);
    }
  }

  #predecessors(claudeSessionId: string): Predecessor[] {
    return predecessorsOf(this.#context, this.#parts.sessions, claudeSessionId);
  }

  async #launch({ cwd, title, cols, rows, prompt = "", queue = [], ...rest }: Plan): Promise<TerminalProcess> {
    const { claudeSessionId, resume } = rest;
    const id = newId();
    // A resumed conversation has no opening to keep its prompt in, should Claude exit at a start-up dialog.
    const isArgument = fitsInArgument(prompt) && resume !== claudeSessionId;
    const prompts = isArgument || !prompt ? queue : [storedPrompt(prompt), ...queue];
    const opening: Opening = { ...rest, prompt: isArgument ? prompt : undefined };
    try {
      await new SessionRow<Identity>(this.#context, "identities", id).set({ claudeSessionId, title });
      if (resume !== claudeSessionId) await new SessionRow<Opening>(this.#context, "openings", id).set(opening);
      if (prompts.length > 0) await new SessionRow<StoredPrompt[]>(this.#context, "prompts", id).set(prompts);
      const argv = claudeArgv(this.#context.options, { id, ...opening });
      const session = await this.#parts.sessions.spawn({ id, command: "claude", argv, cwd, cols, rows });
      if (opening.prompt) this.#parts.expectTurn(id);
      return session;
    } catch (error) {
      dropRows(this.#context, (other) => other === id);
      throw error;
    }
  }
}

function noTranscript(claudeSessionId: string): Refusal {
  const reason = "there is no transcript of it. A session that never had a prompt has none";
  return new Refusal("not_found", `Cannot resume conversation "${claudeSessionId}": ${reason}`);
}

function assertDirectory(cwd: string): void {
  if (statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return;
  const advice = "Restore its worktree from the trash, or create the directory again, and then resume";
  throw new Refusal("conflict", `Cannot resume in "${cwd}": the directory is gone. ${advice}`, "directory_gone");
}
