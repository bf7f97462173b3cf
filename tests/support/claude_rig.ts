// The real daemon and the real Claude Code in a project folder, with the verbs that their tests are told in.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AttentionItem } from "../../protocol/attention.ts";
import type { List } from "../../protocol/rest.ts";
import type { Answer, Dialog, DialogOption } from "../../protocol/dialogs.ts";
import type { NewSession, SessionSummary } from "../../protocol/sessions.ts";
import { type ClaudeSetup, prepareClaude } from "./claude.ts";
import { ClaudeTerminal } from "./claude_terminal.ts";
import { TestDaemon } from "./daemon.ts";
import { Sandbox } from "./sandbox.ts";
import { type Script, ScriptedModel } from "./scripted_model.ts";

/** The two ways that a dialog is read and answered. */
export const PATHS = ["hook", "screen"] as const;

export interface RigOptions extends Partial<ClaudeSetup> {
  /** "screen" turns the user's hooks off. */
  path?: typeof PATHS[number];
  scripts?: Record<string, Script>;
  /** Keeps Ctrl-C from the daemon. */
  detached?: boolean;
}

export class Rig extends AsyncDisposableStack {
  readonly sandbox = this.use(new Sandbox());
  readonly project = join(this.sandbox.home, "shop");
  /** The link through which the daemon finds `claude`. */
  readonly claudeBin = join(this.sandbox.root, "claude-bin", "claude");
  model!: ScriptedModel;
  daemon!: TestDaemon;

  static async start({ path, scripts, detached, ...setup }: RigOptions = {}): Promise<Rig> {
    const rig = new Rig();
    await Deno.mkdir(join(rig.project, "src"), { recursive: true });
    rig.model = rig.use(new ScriptedModel(scripts));
    const settings = { disableAllHooks: path === "screen", ...setup.settings };
    await prepareClaude(rig.sandbox, rig.model, { trusted: [rig.project], ...setup, settings });
    rig.daemon = rig.use(await TestDaemon.start(rig.sandbox, { detached }));
    return rig;
  }

  async claude(request: Partial<NewSession> = {}): Promise<ClaudeSession> {
    return this.session((await this.daemon.startSession({ command: "claude", cwd: this.project, ...request })).id);
  }

  session(id: string): ClaudeSession {
    return new ClaudeSession(this, id);
  }

  /** Types a command into a shell's terminal. A `claude` started so is one that Arboretum did not start. */
  async byHand(command: string): Promise<ClaudeTerminal> {
    const shell = await this.daemon.startSession({ command: "bash", cwd: this.project });
    const terminal = this.session(shell.id).terminal();
    // Ending the shell does not wait for its `claude`, which would write to a sandbox that is being removed.
    this.defer(async () => {
      const external = (await this.daemon.sessions()).filter(({ managed }) => !managed);
      await Promise.allSettled(external.map(({ id }) => this.daemon.api.delete(`/sessions/${id}`)));
    });
    terminal.type(`${command}\r`);
    return terminal;
  }

  /** The first session that Arboretum did not start. */
  async external(): Promise<ClaudeSession> {
    return this.session((await this.daemon.untilSession(null, ({ managed }) => !managed)).id);
  }

  /** The kinds of what needs the user, in order. */
  async attention(): Promise<string[]> {
    return (await this.daemon.api.get<List<AttentionItem>>("/attention")).items.map(({ kind }) => kind);
  }

  /** Whether the project holds that file. */
  has(name: string): boolean {
    return existsSync(join(this.project, name));
  }

  /** The tool results that the model has been sent, once there are `count` of them in one turn. */
  async results(count = 1): Promise<string[]> {
    return (await this.model.request(({ results }) => results.length >= count)).results.map(({ text }) => text);
  }
}

export class ClaudeSession {
  readonly #rig: Pick<Rig, "daemon" | "use">;
  readonly #seen = new Set<string>();

  constructor(rig: Pick<Rig, "daemon" | "use">, readonly id: string) {
    this.#rig = rig;
  }

  get(): Promise<SessionSummary> {
    return this.#rig.daemon.api.get(`/sessions/${this.id}`);
  }

  post<T>(action: string, body?: unknown): Promise<T> {
    return this.#rig.daemon.api.post(`/sessions/${this.id}/${action}`, body);
  }

  /** A wait that fails says what the terminal showed. */
  async until(check: (session: SessionSummary) => unknown): Promise<SessionSummary> {
    try {
      return await this.#rig.daemon.untilSession(this.id, check);
    } catch (error) {
      throw await this.#withScreen(error);
    }
  }

  idle(): Promise<SessionSummary> {
    return this.until(({ activity, queue }) => activity === "idle" && queue.length === 0);
  }

  /** Waits until a turn has ended with these words. */
  finished(words = "Done."): Promise<SessionSummary> {
    return this.until(({ outcome }) => outcome?.message.includes(words));
  }

  /** The next dialog that this has not returned before. */
  async dialog(): Promise<Dialog> {
    const { dialog } = await this.until(({ dialog }) => dialog && !this.#seen.has(dialog.id));
    this.#seen.add(dialog!.id);
    return dialog!;
  }

  async answer(dialog: Dialog, answer: Omit<Answer, "dialogId">): Promise<void> {
    try {
      await this.post("answer", { dialogId: dialog.id, ...answer });
    } catch (error) {
      throw await this.#withScreen(error);
    }
  }

  /** Answers with the first option of that intent, or whose label matches. */
  choose(dialog: Dialog, wanted: DialogOption["intent"] | RegExp, text?: string): Promise<void> {
    const option = dialog.options.find(({ intent, label }) =>
      wanted instanceof RegExp ? wanted.test(label) : intent === wanted
    );
    assert(option, `No option ${wanted} in ${JSON.stringify(dialog, null, 2)}`);
    return this.answer(dialog, { optionId: option.id, text });
  }

  prompt(text: string): Promise<{ queued: boolean }> {
    return this.post("prompt", { text });
  }

  /** Sits down at its terminal. */
  terminal(cols = 100, rows = 30): ClaudeTerminal {
    return this.#rig.use(new ClaudeTerminal(this.#rig.daemon.client, this.id, { mode: "interactive", cols, rows }));
  }

  async #withScreen(error: unknown): Promise<unknown> {
    if (!(error instanceof Error) || !(await this.get()).managed) return error;
    using terminal = new ClaudeTerminal(this.#rig.daemon.client, this.id, { mode: "observer", cols: 80, rows: 24 });
    error.message += `\n${(await terminal.shows(/\S/)).replace(/\s+$/gm, "")}`;
    return error;
  }
}
