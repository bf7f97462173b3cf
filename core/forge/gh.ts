// The one gateway to GitHub: the user's own `gh`, which holds the token.

import { Emitter } from "../../protocol/emitter.ts";
import type { Context } from "../context.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { type GraphqlResult, type HttpAnswer, isRateLimited, parseAnswer, parseResult } from "./gh_answer.ts";

const LIMIT_MS = 30_000;
/** GitHub asks for at least this long after a rate limit that names no time. */
const MIN_PAUSE_MS = 60_000;
const MAX_PAUSE_MS = 3_600_000;
const EXIT_SIGNED_OUT = 4;
/** Each would put something other than the answer on standard output. */
const DECORATING = /^(CLICOLOR_FORCE|GH_FORCE_TTY|GH_DEBUG|DEBUG)$/;
const ENVIRONMENT = { GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false", NO_COLOR: "1" };

type Problem = "gh_missing" | "gh_signed_out" | "gh_offline" | "gh_rate_limited";

interface Answer extends HttpAnswer {
  /** gh's exit status. */
  code: number;
  stderr: string;
}

export class Gh implements Disposable {
  /** A host's problem has begun, changed or ended. */
  readonly problemChanged: Emitter = new Emitter();
  readonly #context: Context;
  readonly #problems = new Map<string, Refusal>();
  /** For each host that is at a rate limit: until when, and how many times in a row. */
  readonly #pauses = new Map<string, { until: number; count: number }>();
  readonly #closing = new AbortController();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Why the last request did not get through, if it did not. */
  problemOf(host: string): string | undefined {
    return this.#problems.get(host)?.message;
  }

  /** The time before which nothing is sent to the host. */
  pausedUntil(host: string): number {
    return this.#pauses.get(host)?.until ?? 0;
  }

  /** Refuses with GitHub's own words if any part fails. `action` is such as `merge pull request #12`. */
  async graphql<T>(host: string, action: string, query: string, variables: object): Promise<T> {
    const { data, errors = [] } = await this.tryGraphql<T>(host, query, variables);
    if (data && errors.length === 0) return data;
    const kind = errors[0]?.type === "NOT_FOUND" ? "not_found" : "conflict";
    throw new Refusal(kind, `Cannot ${action}: ${errors[0]?.message ?? "GitHub sent no answer"}`, "github_refused");
  }

  /** For a query whose parts can fail one by one. */
  async tryGraphql<T>(host: string, query: string, variables: object): Promise<GraphqlResult<T>> {
    const { status, body } = await this.#request(host, ["graphql", "--input", "-"], { query, variables });
    const { message = `${host} answered with status ${status}`, ...result } = parseResult<T>(body);
    return result.data || result.errors ? result : { errors: [{ message }] };
  }

  /** The text at a REST path, or undefined if GitHub has none there or sent only a part. */
  async text(host: string, path: string): Promise<string | undefined> {
    const flag = "--allow-escape-sequences";
    const first = await this.#request(host, [path]);
    // Only a gh that needs the flag knows it.
    const { code, body } = first.stderr.includes(flag) ? await this.#request(host, [path, flag]) : first;
    return code === 0 ? body : undefined;
  }

  [Symbol.dispose](): void {
    this.#closing.abort();
  }

  async #request(host: string, args: string[], input?: object): Promise<Answer> {
    const known = this.#problems.get(host);
    if (known && Date.now() < this.pausedUntil(host)) throw known;
    const { code, stdout, stderr } = await this.#run(["api", "--hostname", host, "--include", ...args], input).catch(
      (error: unknown) => {
        const reason = error instanceof Deno.errors.NotFound ? "it is not on the daemon's PATH" : messageOf(error);
        const advice = "Install it from https://cli.github.com, and run `gh auth login`";
        throw this.#report(host, "gh_missing", `Cannot run gh: ${reason}. ${advice}`);
      },
    );
    this.#closing.signal.throwIfAborted();
    const answer = { ...parseAnswer(stdout), code, stderr };
    const { status } = answer;
    if (status === 401 || (status === 0 && code === EXIT_SIGNED_OUT)) {
      const advice = `Run \`gh auth login --hostname ${host}\``;
      throw this.#report(host, "gh_signed_out", `gh is not signed in to ${host}. ${advice}`);
    }
    if (status === 0 || status >= 500) {
      const reason = status ? `it answered with status ${status}` : stderr.trim().slice(0, 300) || "it did not answer";
      throw this.#report(host, "gh_offline", `Cannot reach ${host}: ${reason}`);
    }
    if (isRateLimited(answer)) throw this.#pause(host, answer);
    this.#pauses.delete(host);
    if (this.#problems.delete(host)) this.problemChanged.emit();
    return answer;
  }

  async #run(args: string[], input?: object): Promise<{ code: number; stdout: string; stderr: string }> {
    const { env: all, home } = this.#context.options;
    const env = {
      ...Object.fromEntries(Object.entries(all).filter(([name]) => !DECORATING.test(name))),
      ...ENVIRONMENT,
    };
    const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(LIMIT_MS)]);
    const stdio = { stdin: input ? "piped" : "null", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command("gh", { args, cwd: home, env, clearEnv: true, signal, ...stdio }).spawn();
    // gh may exit without reading it, and then its output says why.
    if (input) new Blob([JSON.stringify(input)]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  #pause(host: string, { headers }: Answer): Refusal {
    const count = this.#pauses.get(host)?.count ?? 0;
    const resetsAt = headers.get("x-ratelimit-remaining") === "0" ? Number(headers.get("x-ratelimit-reset")) : 0;
    const askedMs = Number(headers.get("retry-after")) * 1000 || resetsAt * 1000 - Date.now();
    const ms = Math.min(askedMs > 0 ? askedMs : MIN_PAUSE_MS * 2 ** count, MAX_PAUSE_MS);
    this.#pauses.set(host, { until: Date.now() + ms, count: count + 1 });
    const pause = `Arboretum asks it nothing for ${Math.ceil(ms / 60_000)} min`;
    return this.#report(host, "gh_rate_limited", `The rate limit of ${host} is reached. ${pause}`);
  }

  /** A problem that goes on is logged and announced once. */
  #report(host: string, code: Problem, message: string): Refusal {
    const problem = new Refusal("conflict", message, code);
    const isNew = this.#problems.get(host)?.code !== code;
    this.#problems.set(host, problem);
    if (isNew) {
      this.#context.log.failure("gh", { host })(problem);
      this.problemChanged.emit();
    }
    return problem;
  }
}
