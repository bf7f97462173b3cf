// Starts a conversation, resumes one or forks one. Claude itself would resume it anywhere, and twice at once.

import { statSync } from "node:fs";
import type { NewSession } from "../../protocol/sessions.ts";
import type { Context } from "../context.ts";
import { newId } from "../ids.ts";
import { Refusal } from "../refusal.ts";
import type { Session } from "../sessions/session.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { History } from "./history/history.ts";
import { checkPermissionMode, claudeArgv, fitsInArgument } from "./launcher.ts";
import { type StoredPrompt, storedPrompt } from "./prompts/queue.ts";
import { cleanPrompt } from "./prompts/text.ts";
import { dropRows, Slot } from "./slot.ts";
import type { Identity } from "./story.ts";

export interface StarterParts {
  sessions: Sessions;
  history: History;
  /** The ids of the running sessions that hold a conversation, as of now. */
  holders(claudeSessionId: string): string[];
  end(sessionId: string): Promise<void>;
}

interface Origin extends Identity {
  claudeSessionId: string;
  cwd: string;
  /** Prompts that an earlier session of the conversation never got to send. */
  unsent: StoredPrompt[];
}

export class Starter {
  readonly #context: Context;
  readonly #parts: StarterParts;
  /** Conversations between the check that they are not live and their session's start. */
  readonly #resuming = new Set<string>();

  constructor(context: Context, parts: StarterParts) {
    this.#context = context;
    this.#parts = parts;
  }

  async start(request: NewSession): Promise<Session> {
    const { resume, fork, permissionMode, cwd = this.#context.options.home } = request;
    const prompt = cleanPrompt(request.prompt ?? "");
    if (fork && !resume) throw new Refusal("invalid", 'Cannot fork: "resume" must name the conversation to copy');
    if (permissionMode !== undefined) await checkPermissionMode(this.#context.options, permissionMode);

    const fresh = { claudeSessionId: crypto.randomUUID(), title: null, unsent: [] };
    if (!resume) return await this.#launch({ ...request, prompt }, { ...fresh, cwd });
    const past = await this.#find(resume);
    if (fork) return await this.#launch({ ...request, prompt }, { ...fresh, ...past });
    return await this.#resume({ ...request, prompt }, { ...past, claudeSessionId: resume });
  }

  async #find(claudeSessionId: string): Promise<{ cwd: string; title: string | null }> {
    const past = await this.#parts.history.find(claudeSessionId);
    if (!past) {
      const reason = "there is no transcript of it. A session that never had a prompt has none";
      throw new Refusal("not_found", `Cannot resume conversation "${claudeSessionId}": ${reason}`);
    }
    if (!statSync(past.cwd, { throwIfNoEntry: false })?.isDirectory()) {
      const advice = "Restore its worktree from the trash, or create the directory again, and then resume";
      throw new Refusal(
        "conflict",
        `Cannot resume in "${past.cwd}": the directory is gone. ${advice}`,
        "directory_gone",
      );
    }
    return { cwd: past.cwd, title: past.title };
  }

  async #resume(request: NewSession, past: Omit<Origin, "unsent">): Promise<Session> {
    const { sessions, holders, end } = this.#parts;
    const { claudeSessionId } = past;
    const live = holders(claudeSessionId);
    if (this.#resuming.has(claudeSessionId) || (live.length > 0 && !request.takeOver)) {
      const message = "Cannot resume the conversation: it is live in another session. Fork it, or take it over";
      throw new Refusal("conflict", message, "conversation_live");
    }
    this.#resuming.add(claudeSessionId);
    try {
      await Promise.all(live.map(end));
      const superseded = sessions.list().map(({ state }) => state).filter(({ id, cutShort }) =>
        cutShort && new Slot<Identity>(this.#context, "identities", id).get()?.claudeSessionId === claudeSessionId
      );
      const unsent = superseded.flatMap(({ id }) => new Slot<StoredPrompt[]>(this.#context, "prompts", id).get() ?? []);
      const session = await this.#launch(request, { ...past, unsent });
      await Promise.all(superseded.map(({ id }) => sessions.forget(id)));
      return session;
    } finally {
      this.#resuming.delete(claudeSessionId);
    }
  }

  async #launch({ prompt = "", resume, permissionMode, cols, rows }: NewSession, origin: Origin): Promise<Session> {
    const { claudeSessionId, title, cwd, unsent } = origin;
    const id = newId();
    const isArgument = fitsInArgument(prompt);
    const queue = isArgument ? unsent : [storedPrompt(prompt), ...unsent];
    const launch = { id, claudeSessionId, resume, permissionMode, prompt: isArgument ? prompt : undefined };
    try {
      await new Slot<Identity>(this.#context, "identities", id).set({ claudeSessionId, title });
      if (queue.length > 0) await new Slot<StoredPrompt[]>(this.#context, "prompts", id).set(queue);
      const argv = claudeArgv(this.#context.options, launch);
      return await this.#parts.sessions.start({ id, command: "claude", argv, cwd, cols, rows });
    } catch (error) {
      dropRows(this.#context, (other) => other === id);
      throw error;
    }
  }
}
