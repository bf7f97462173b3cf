// OpenAI's Codex CLI as an agent of Arboretum's.

import type { AgentInfo } from "../../../protocol/agents.ts";
import type { AgentOptions, Controls } from "../../../protocol/controls.ts";
import type { Context } from "../../context.ts";
import { fields, list, parseRecord, text } from "../../history/records.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import type { AgentAdapter, AgentDriver, AgentEvent, AttachTarget } from "../adapter.ts";
import type { ExitExplanation, LaunchPlan, LaunchRequest } from "../adapter.ts";
import { AgentProgram } from "../program.ts";
import { CodexDriver } from "./driver.ts";
import { CODEX, codexHomeIn } from "./installation.ts";
import { checkControls, planLaunch } from "./launch.ts";
import { CodexTranscripts } from "./rollouts/reader.ts";

/** An error that Codex exits with is within this many lines of the end. */
const ERROR_LINES = 12;

export class CodexAdapter implements AgentAdapter {
  readonly id = "codex";
  readonly transcripts: CodexTranscripts;
  readonly #context: Context;
  readonly #home: string;
  readonly #program: AgentProgram;

  constructor(context: Context) {
    this.#context = context;
    this.#home = codexHomeIn(context.options);
    this.#program = new AgentProgram(this.id, context.options.codexBin ?? "codex", CODEX, context.options);
    this.transcripts = new CodexTranscripts(this.#home);
  }

  describe(): Promise<AgentInfo> {
    return this.#program.describe();
  }

  async options(): Promise<AgentOptions> {
    const catalog = await this.#program.ask(["debug", "models"]).catch((error: unknown) => {
      throw new Refusal("unavailable", `Cannot list Codex's models: ${messageOf(error)}`);
    });
    const listed = list(parseRecord(catalog)?.models).map(fields).filter(({ visibility }) => visibility === "list");
    const models = listed.map(({ slug, display_name, supported_reasoning_levels }) => ({
      id: text(slug),
      fullId: text(slug),
      name: text(display_name) || text(slug),
      efforts: list(supported_reasoning_levels).map((level) => text(fields(level).effort)),
    }));
    // Its own menu is the only way to change the model, and that can save the choice as the user's default.
    return { models, permissionModes: [], commands: [], onlyAtStart: true };
  }

  /** Its model reads a file by the plain path. */
  mention(path: string): string {
    return /\s/.test(path) ? JSON.stringify(path) : path;
  }

  async checkControls(controls: Controls): Promise<void> {
    checkControls(controls);
    await this.#program.assertUsable();
  }

  async planLaunch(request: LaunchRequest): Promise<LaunchPlan> {
    await this.checkControls(request);
    return planLaunch(this.#program.bin, request);
  }

  attach({ terminal, ...target }: AttachTarget, emit: (events: AgentEvent[]) => void): AgentDriver {
    const onError = this.#context.log.failure("session.look", { sessionId: target.sessionId });
    // With no `discovery`, each of its sessions has a terminal.
    return new CodexDriver({ ...target, terminal: terminal! }, emit, {
      codexHome: this.#home,
      transcripts: this.transcripts,
      onError,
    });
  }

  explainExit({ lines }: Screen): ExitExplanation | undefined {
    const last = lines.map((line) => line.trim()).filter(Boolean).slice(-ERROR_LINES);
    const start = last.findIndex((line) => /^error\b/i.test(line));
    return start < 0 ? undefined : { reason: last.slice(start).join(" "), isUsersChoice: false };
  }
}
