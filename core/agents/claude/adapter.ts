// Claude Code as an agent of Arboretum's.

import type { AgentInfo } from "../../../protocol/agents.ts";
import type { AgentOptions, Controls } from "../../../protocol/controls.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import type { Context } from "../../context.ts";
import { OLDEST } from "../../platform/compare_versions.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import type { AgentAdapter, AgentDriver, AgentEvent, AttachTarget } from "../adapter.ts";
import type { ExitExplanation, LaunchPlan, LaunchRequest } from "../adapter.ts";
import { AgentProgram, type ProgramRequirements } from "../program.ts";
import { ConfigDirs } from "./config_dirs.ts";
import { checkModelAndEffort } from "./controls/flags.ts";
import { ClaudeOptions } from "./controls/options.ts";
import { ClaudeRules } from "./controls/rules.ts";
import { SavedDialogs } from "./dialogs/saved_dialogs.ts";
import { isSameRequest, prepareCall } from "./dialogs/tool_call.ts";
import { ClaudeDriver } from "./driver.ts";
import type { HookEvent, HookReply } from "./hooks/events.ts";
import { callOf } from "./hooks/held.ts";
import { writeHookScript } from "./hooks/script.ts";
import { planLaunch } from "./launch.ts";
import { PermissionModes } from "./permission_modes.ts";
import { ClaudeProcesses } from "./processes.ts";
import { explainExit } from "./screen/exit.ts";
import { StatusFiles } from "./status_files.ts";
import { ClaudeTranscripts } from "./transcripts/reader.ts";

const CLAUDE_CODE: ProgramRequirements = {
  name: "Claude Code",
  oldest: OLDEST.claude,
  install:
    "Install it with `npm install -g @anthropic-ai/claude-code`, or start Arboretum with --claude-bin and its path",
  update: "Run `claude update`",
};

export interface HookCall {
  /** Comes with the hooks of a session of ours. */
  sessionId?: string;
  /** Aborts when Claude stops listening. */
  closed: AbortSignal;
  /** The hook has waited for this daemon to start. */
  isResent: boolean;
}

export class ClaudeAdapter implements AgentAdapter, Disposable {
  readonly id = "claude";
  readonly transcripts: ClaudeTranscripts;
  readonly discovery: ClaudeProcesses;
  readonly explainExit: (screen: Screen) => ExitExplanation | undefined = explainExit;
  readonly gateConfirmed: Emitter<string> = new Emitter();
  readonly rules: ClaudeRules = new ClaudeRules();
  readonly #context: Context;
  readonly #program: AgentProgram;
  readonly #configDirs: ConfigDirs;
  readonly #modes: PermissionModes;
  readonly #options: ClaudeOptions;
  readonly #savedDialogs: SavedDialogs;
  readonly #statusFiles: StatusFiles;
  readonly #drivers = new Map<string, ClaudeDriver>();

  private constructor(context: Context) {
    this.#context = context;
    this.#program = new AgentProgram(this.id, context.options.claudeBin, CLAUDE_CODE, context.options);
    this.#configDirs = new ConfigDirs(context);
    this.#modes = new PermissionModes(context.options);
    this.#options = new ClaudeOptions(context.options);
    this.#savedDialogs = new SavedDialogs(context);
    this.#statusFiles = new StatusFiles(context);
    this.transcripts = new ClaudeTranscripts(() => this.#configDirs.list());
    this.discovery = new ClaudeProcesses(this.#configDirs, this.transcripts);
  }

  static async open(context: Context): Promise<ClaudeAdapter> {
    // On a full disk the last start's script will do, and without one, dialogs are read from the screen.
    await writeHookScript(context.options.dataDir).catch(context.log.failure("hook.write"));
    return new ClaudeAdapter(context);
  }

  describe(): Promise<AgentInfo> {
    return this.#program.describe();
  }

  options(cwd: string): Promise<AgentOptions> {
    return this.#options.in(cwd);
  }

  mention(path: string): string {
    return /^[\w./-]*\w$/.test(path) ? `@${path}` : `@"${path}"`;
  }

  async checkControls(controls: Controls): Promise<void> {
    checkModelAndEffort(controls);
    if (controls.permissionMode !== undefined) await this.#modes.check(controls.permissionMode);
  }

  async planLaunch(request: LaunchRequest): Promise<LaunchPlan> {
    const { resume } = request;
    await this.checkControls(request);
    // Left to itself, Claude Code resumes in the default mode of the user's settings.
    const lastMode = resume && !request.permissionMode && await this.transcripts.lastPermissionMode(resume);
    const permissionMode = lastMode ? await this.#modes.orDefault(lastMode) : request.permissionMode;
    const transcript = resume ? await this.transcripts.find(resume) : undefined;
    this.#statusFiles.watch();
    return await planLaunch(this.#context.options, { ...request, permissionMode }, transcript?.path);
  }

  attach(target: AttachTarget, emit: (events: AgentEvent[]) => void): AgentDriver {
    const { sessionId } = target;
    const driver = new ClaudeDriver(target, emit, {
      context: this.#context,
      processes: this.discovery,
      transcripts: this.transcripts,
      statusFiles: this.#statusFiles,
      options: this.#options,
      savedDialog: this.#savedDialogs.of(sessionId),
    });
    this.#drivers.set(sessionId, driver);
    driver.defer(() => this.#drivers.delete(sessionId));
    return driver;
  }

  async handleHook(event: HookEvent, { sessionId, closed, isResent }: HookCall): Promise<HookReply> {
    if (event.transcript_path) this.#configDirs.learnFrom(event.transcript_path);
    // The gate is a hook from the same source, so whatever turns that off turns this one off too.
    if (sessionId && event.hook_event_name === "SessionStart") this.gateConfirmed.emit(sessionId);
    if (isResent && await this.#hasRun(event)) return {};
    const { tool_name: name, tool_input: input } = event;
    if (event.hook_event_name === "PermissionRequest" && name === "Write" && input) {
      await prepareCall({ name, input });
      if (closed.aborted) return {};
    }
    const driver = this.#drivers.get(sessionId ?? this.#startedByHand(event.session_id) ?? "");
    return await driver?.handleHook(event, closed, isResent) ?? {};
  }

  [Symbol.dispose](): void {
    this.discovery.dispose();
    this.#statusFiles[Symbol.dispose]();
  }

  /** Parallel requests share one wait, and a "Yes" in the terminal does not end the hook of the one that it answers. */
  async #hasRun(event: HookEvent): Promise<boolean> {
    const pending = await this.transcripts.pendingCalls(event.session_id);
    return pending.length > 0 && !pending.some((call) => isSameRequest(call, callOf(event)));
  }

  /** Holding a hook would stall a script, and a session of ours has hooks of its own. */
  #startedByHand(conversationId: string): string | undefined {
    this.discovery.refresh();
    const [only, ...others] = this.discovery.holding(conversationId);
    return others.length > 0 ? undefined : this.discovery.list().find((it) => it.id === only && it.isInteractive)?.id;
  }
}
