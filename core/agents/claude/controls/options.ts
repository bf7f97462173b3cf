// Asks the installed Claude Code for its models and commands. That makes no request to a model, and no transcript.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as v from "valibot";
import type { AgentOptions } from "../../../../protocol/controls.ts";
import type { DaemonOptions } from "../../../context.ts";
import { messageOf, Refusal } from "../../../platform/refusal.ts";
import { findProgram } from "../../../terminal/launch.ts";
import { isTrusted } from "./trust.ts";

/** Asking takes over half a second. A command that the user has just written shows after at most this long. */
const FRESH_MS = 30_000;
const PATIENCE_MS = 15_000;
const MAX_ANSWER_BYTES = 16 * 2 ** 20;

const QUESTION = { type: "control_request", request_id: "1", request: { subtype: "initialize" } };
const FLAGS = [
  ...["--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
  ...["--no-session-persistence", "--strict-mcp-config", "--settings", '{"disableAllHooks":true}'],
];

/** By the names that every supported version takes. */
const MODES = [
  { id: "default", name: "Ask each time" },
  { id: "acceptEdits", name: "Accept edits" },
  { id: "plan", name: "Plan first" },
];

/** Given an argument, these change the user's default for every new session. */
const SAVES_DEFAULT = ["model", "effort"];

const Words = v.fallback(v.string(), "");
const Answer = v.object({
  type: v.literal("control_response"),
  response: v.object({
    response: v.object({
      commands: v.array(
        v.object({ name: v.string(), description: v.optional(Words), argumentHint: v.optional(Words) }),
      ),
      models: v.array(v.object({
        value: v.string(),
        displayName: v.string(),
        resolvedModel: v.optional(v.string()),
        supportedEffortLevels: v.optional(v.array(v.string()), []),
        supportsAutoMode: v.optional(v.boolean()),
      })),
    }),
  }),
});

export class ClaudeOptions {
  readonly #options: DaemonOptions;
  readonly #answers = new Map<string, { at: number; answer: Promise<AgentOptions> }>();

  constructor(options: DaemonOptions) {
    this.#options = options;
  }

  in(cwd: string): Promise<AgentOptions> {
    for (const [key, { at }] of this.#answers) if (performance.now() - at > FRESH_MS) this.#answers.delete(key);
    const known = this.#answers.get(cwd);
    if (known) return known.answer;
    const answer = this.#ask(cwd).catch((error: unknown) => {
      this.#answers.delete(cwd);
      throw new Refusal("unavailable", `Cannot list Claude Code's models and commands: ${messageOf(error)}`);
    });
    this.#answers.set(cwd, { at: performance.now(), answer });
    return answer;
  }

  async #ask(cwd: string): Promise<AgentOptions> {
    const { claudeBin, env } = this.#options;
    // `--print` skips the trust dialog, and a project's settings can name programs to run.
    const sources = await isTrusted(cwd, this.#options) ? [] : ["--setting-sources", "user"];
    const limits = { timeout: PATIENCE_MS, maxBuffer: MAX_ANSWER_BYTES };
    const file = await findProgram(claudeBin, cwd, env);
    if (!file) throw new Error(`"${claudeBin}" was not found`);
    // A spawn waits for the child to enter its directory, so a hung mount would stop the daemon.
    const args = ["-c", 'cd "$0" && exec "$@"', cwd, file, ...FLAGS, ...sources];
    const run = promisify(execFile)("/bin/sh", args, { cwd: "/", env, ...limits });
    run.child.stdin?.on("error", () => {}).end(`${JSON.stringify(QUESTION)}\n`);
    const { stdout } = await run.catch((error: Error & { stderr?: string; killed?: boolean }) => {
      throw new Error(error.killed ? "it did not answer in time" : error.stderr?.trim().slice(0, 300) || error.message);
    });
    const line = stdout.split("\n").find((line) => line.includes('"control_response"'));
    const answer = v.safeParse(Answer, JSON.parse(line ?? "null"));
    if (!answer.success) throw new Error("this version does not list them");
    return optionsFrom(answer.output.response.response);
  }
}

function optionsFrom({ models, commands }: v.InferOutput<typeof Answer>["response"]["response"]): AgentOptions {
  const all = models.map(({ value: id, displayName: name, resolvedModel: fullId = id, supportedEffortLevels }) => (
    { id, name, fullId, efforts: supportedEffortLevels }
  ));
  const hasOwnName = (fullId: string): boolean => all.some((it) => it.id !== "default" && it.fullId === fullId);
  return {
    models: all.filter(({ id, fullId }) => id !== "default" || !hasOwnName(fullId)),
    permissionModes: models.some((it) => it.supportsAutoMode) ? [...MODES, { id: "auto", name: "Auto" }] : MODES,
    commands: commands.filter(({ name }) => !name.startsWith("__") && !SAVES_DEFAULT.includes(name))
      .map(({ name, description = "", argumentHint = "" }) => ({ name, description, argumentHint })),
  };
}
