// Starts a conversation, resumes one or forks one. Left to itself, an agent would resume it anywhere, and twice at once.

import { stat } from "node:fs/promises";
import type { NewSession, SessionSummary } from "../../protocol/sessions.ts";
import type { AgentAdapter, LaunchRequest } from "../agents/adapter.ts";
import type { Context } from "../context.ts";
import type { History } from "../history/history.ts";
import { Refusal } from "../platform/refusal.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import type { UsageService } from "../usage/usage_service.ts";
import { controlsLeftBy, conversationControls, mergeControls } from "./conversation_controls.ts";
import { asPredecessor, isUnfinished, type Predecessor } from "./predecessors.ts";
import { storedPrompt } from "./prompt_queue.ts";
import { cleanPrompt } from "./prompt_text.ts";
import { dropSessionRows, sessionRows, type StoppedTurn, type StoredPrompt } from "./session_rows.ts";

/** What worktrees decide about the sessions that start in them. */
export interface SessionPlaces {
  directoryOf(worktreeId: string): Promise<string>;
  /** Empty outside a worktree. */
  additionsFor(cwd: string): Promise<{ env?: Record<string, string>; gateFile?: string }>;
}

export interface LauncherDependencies {
  places: SessionPlaces;
  adapter(agentId: string): AgentAdapter;
  terminals: TerminalService;
  history: History;
  uploads: { directory: string };
  usage: UsageService;
  /** The sessions of a conversation as of now, running or not, oldest first. */
  sessionsOf(conversationId: string): SessionSummary[];
  end(sessionId: string): Promise<void>;
  /** Forgets a session that has exited, and leads its link to the one that took its place. */
  replace(sessionId: string, successorId: string): Promise<void>;
}

export interface SessionRequest extends NewSession, Pick<LaunchRequest, "readOnly"> {}

interface Launch extends LaunchRequest, Pick<NewSession, "cols" | "rows"> {
  agent: string;
  title: string | null;
  /** To follow `prompt`. */
  queue: StoredPrompt[];
  stoppedTurn?: StoppedTurn;
}

export class AgentLauncher {
  readonly #context: Context;
  readonly #deps: LauncherDependencies;
  /** Conversations between the check that they are not live and their session's start. */
  readonly #resuming = new Set<string>();

  constructor(context: Context, deps: LauncherDependencies) {
    this.#context = context;
    this.#deps = deps;
  }

  /** `cwd` is absolute. A conversation that is resumed or forked runs in its own directory instead. */
  async launch(sessionId: string, cwd: string, request: SessionRequest, imagePaths: string[]): Promise<void> {
    const { command: agent, resume, fork, readOnly, takeOver = false, cols, rows } = request;
    const prompt = cleanPrompt(request.prompt ?? "");
    if (fork && !resume) throw new Refusal("invalid", 'Cannot fork: "resume" must name the conversation to copy');

    const asked = mergeControls(undefined, request);
    const fresh: Launch = { agent, sessionId, cwd, readOnly, title: null, prompt, queue: [], ...asked, cols, rows };
    // An image cannot be an argument, so its prompt is typed.
    const typed = storedPrompt(resume && !fork ? prompt : asText(prompt), imagePaths);
    if (imagePaths.length > 0) Object.assign(fresh, { prompt: "", queue: [typed] });
    if (!resume) return await this.#spawn(fresh);
    const past = await this.#deps.history.find(resume);
    const left = controlsLeftBy(this.#deps.sessionsOf(resume).at(-1), past?.updatedAt);
    Object.assign(fresh, conversationControls(this.#context, resume).get(), left, asked);
    if (!past && fork) throw noTranscript(resume);
    const launch = past
      ? { ...fresh, agent: past.agent ?? agent, resume, fork, cwd: past.cwd, title: past.title }
      : this.#startingOver(resume, fresh);
    await assertDirectory(launch.cwd, { isInTrash: past?.trashId !== undefined });
    await (fork ? this.#spawn(launch) : this.#takePlaceIn(resume, takeOver, launch));
  }

  /** A conversation of ours that has no transcript yet is started as it was the first time. */
  #startingOver(conversationId: string, fresh: Launch): Launch {
    const { command: agent = fresh.agent, cwd, launch } = this.#predecessors(conversationId).at(-1) ?? {};
    if (!cwd || !launch) throw noTranscript(conversationId);
    const { resume, prompt } = launch;
    const permissionMode = fresh.permissionMode ?? launch.permissionMode;
    const queue = fresh.prompt ? [storedPrompt(fresh.prompt)] : fresh.queue;
    return { ...fresh, agent, cwd, resume, fork: resume !== undefined, prompt, permissionMode, queue };
  }

  /** Starts the session that takes the place of a conversation's earlier ones, and sends what they did not. */
  async #takePlaceIn(conversationId: string, takeOver: boolean, launch: Launch): Promise<void> {
    const { terminals, sessionsOf, end, replace } = this.#deps;
    const adapter = this.#deps.adapter(launch.agent);
    const live = sessionsOf(conversationId).filter(({ status }) => status !== "exited").map(({ id }) => id);
    if (this.#resuming.has(conversationId) || (live.length > 0 && !takeOver)) {
      const message = "Cannot resume the conversation: it is live in another session. Fork it, or take it over";
      throw new Refusal("conflict", message, "conversation_live");
    }
    this.#resuming.add(conversationId);
    try {
      if (live.length > 0) {
        // Nothing is ended for a session that could not start.
        const { argv } = await adapter.planLaunch(launch);
        await terminals.assertStartable({ command: adapter.id, argv, cwd: launch.cwd }, live);
        await Promise.all(live.map(end));
      }
      const replaced = this.#predecessors(conversationId).filter((it) => live.includes(it.id) || isUnfinished(it));
      const queue = [...replaced.flatMap(({ unsent }) => unsent), ...launch.queue];
      await this.#spawn({ ...launch, queue, stoppedTurn: replaced.at(-1)?.stoppedTurn });
      await Promise.all(replaced.map(({ id }) => replace(id, launch.sessionId)));
    } finally {
      this.#resuming.delete(conversationId);
    }
  }

  #predecessors(conversationId: string): Predecessor[] {
    return this.#deps.sessionsOf(conversationId).map((it) => asPredecessor(it, sessionRows(this.#context, it.id)));
  }

  async #spawn({ agent, title, cols, rows, queue, prompt, stoppedTurn, ...request }: Launch): Promise<void> {
    const { terminals, places, usage } = this.#deps;
    const adapter = this.#deps.adapter(agent);
    const { sessionId: id, cwd, resume, fork, permissionMode, model, effort } = request;
    const isNew = !resume || fork;
    const { env: variables, gateFile } = await places.additionsFor(cwd);
    // Only a new conversation has a launch record to keep its prompt in, should the agent exit at a start-up dialog.
    const firstPrompt = isNew && !usage.limitOf(adapter.id) ? prompt : undefined;
    const plan = await adapter.planLaunch({
      ...request,
      gateFile,
      uploadsDir: this.#deps.uploads.directory,
      prompt: firstPrompt,
      autoContinue: usage.autoContinue,
    });
    const { argv, env, conversationId: claudeSessionId, sendsPrompt } = plan;
    const prompts = sendsPrompt || !prompt ? queue : [storedPrompt(isNew ? asText(prompt) : prompt), ...queue];
    const stored = sessionRows(this.#context, id);
    try {
      await stored.identity.set({ claudeSessionId, title });
      if (model || effort) {
        await conversationControls(this.#context, claudeSessionId).set(mergeControls({}, { model, effort }));
      }
      if (request.readOnly) await stored.readOnly.set(true);
      if (isNew) {
        await stored.launch.set({ claudeSessionId, resume, permissionMode, prompt: sendsPrompt ? prompt : undefined });
      }
      if (!resume) stored.status.keep({ costUsd: 0 });
      if (stoppedTurn) await stored.stoppedTurn.set(stoppedTurn);
      if (prompts.length > 0) await stored.prompts.set(prompts);
      await terminals.spawn({ id, command: adapter.id, argv, env: { ...variables, ...env }, cwd, cols, rows });
    } catch (error) {
      dropSessionRows(this.#context, (other) => other === id);
      throw error;
    }
  }
}

/** A first prompt is text for the model. Typed as it is, one that starts with "!" would run in a shell, unasked. */
function asText(prompt: string): string {
  return prompt.replace(/^!/, "\\!");
}

function noTranscript(conversationId: string): Refusal {
  const reason = "there is no transcript of it. A session that never had a prompt has none";
  return new Refusal("not_found", `Cannot resume conversation "${conversationId}": ${reason}`);
}

/** Another worktree may have taken the path of one that is in the trash. */
async function assertDirectory(cwd: string, { isInTrash }: { isInTrash: boolean }): Promise<void> {
  if (!isInTrash && (await stat(cwd).catch(() => undefined))?.isDirectory()) return;
  const advice = "Restore its worktree from the trash, or create the directory again, and then resume";
  throw new Refusal("conflict", `Cannot resume in "${cwd}": the directory is gone. ${advice}`, "directory_gone");
}
