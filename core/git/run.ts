// The one gateway to git: its directory, environment, deadline and retries.

import { Buffer } from "node:buffer";
import { setTimeout as delay } from "node:timers/promises";
import { spellRawBytes } from "../../protocol/raw_bytes.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { terminate } from "../platform/terminate.ts";
import { decode, encode } from "./encoding.ts";

export interface Timeouts {
  /** For reading, which only a stuck disk or helper makes slow. */
  quickMs: number;
  /** For whatever runs the user's hooks, checks files out or uses the network. */
  slowMs: number;
}

const TIMEOUTS: Timeouts = { quickMs: 30_000, slowMs: 300_000 };

export interface RunOptions {
  input?: string;
  slow?: boolean;
  /** In place of the usual time limit. */
  limitMs?: number;
  /** Once standard output is longer than this it is closed, which ends git, and `run` returns what came. */
  maxBytes?: number;
}

export interface Output {
  code: number;
  stdout: string;
  stderr: string;
}

type Memory = Map<string, Promise<Output>>;

const OBJECT_ID = /^[0-9a-f]{40,64}$/;
/** No locks for reading, which would break an agent's own commits; no prompts; messages that can be matched. */
const ENVIRONMENT = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LANGUAGE: "C", LC_MESSAGES: "C" };
/** Another git got there first. That includes two fetches that move the same remote branch. */
const LOCK_HELD =
  /Unable to create '.*\.lock': File exists|could not lock config file|cannot lock ref 'refs\/remotes|fetching ref .* failed/;
const NO_DIRECTORY = /^fatal: cannot change to '.*': (.+)\n$/s;
const LOCK_RETRIES_MS = [50, 200, 750];
/** A process that a hook left running keeps git's stderr open, so that is read only this long after git exits. */
const STDERR_GRACE_MS = 250;
const MAX_MESSAGE_CHARS = 20_000;

/** Where git has hung before, so that a helper which hangs every time is left behind only once. */
const hungIn = new Set<string>();

export class Git {
  readonly #env: Record<string, string>;
  readonly #timeouts: Timeouts;
  readonly #memory?: Memory;

  constructor(readonly cwd: string, env: Record<string, string>, timeouts: Timeouts = TIMEOUTS, memory?: Memory) {
    this.#memory = memory;
    this.#env = env;
    this.#timeouts = timeouts;
  }

  at(cwd: string): Git {
    return new Git(cwd, this.#env, this.#timeouts, this.#memory);
  }

  with(env: Record<string, string>): Git {
    return new Git(this.cwd, { ...this.#env, ...env }, this.#timeouts);
  }

  /** As with `git -c key=value`. */
  configured(key: string, value: string): Git {
    const index = Number(this.#env.GIT_CONFIG_COUNT ?? 0);
    const setting = { [`GIT_CONFIG_KEY_${index}`]: key, [`GIT_CONFIG_VALUE_${index}`]: value };
    return this.with({ ...setting, GIT_CONFIG_COUNT: String(index + 1) });
  }

  async isEnabled(key: string): Promise<boolean> {
    return await this.ask(["config", "--type=bool", key]) === "true";
  }

  /** One that asks a question about commits, named by their ids, only once, in whichever worktree. */
  remembering(): Git {
    return new Git(this.cwd, this.#env, this.#timeouts, new Map());
  }

  /** Standard output, or a refusal that quotes git and its hooks. */
  async run(args: string[], options: RunOptions = {}): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, options);
    if (code === 0 || (options.maxBytes && Buffer.byteLength(stdout) > options.maxBytes)) return stdout;
    const said = spellRawBytes(stderr + stdout).trim().slice(-MAX_MESSAGE_CHARS) || `exit status ${code}`;
    throw new Refusal("conflict", `git ${args[0]} failed:\n${said}`, "git_failed");
  }

  /** The one line that a command prints. */
  async line(args: string[], options: RunOptions = {}): Promise<string> {
    return (await this.run(args, options)).replace(/\n$/, "");
  }

  /** For a command whose failure is an answer: its line, or undefined. */
  async ask(args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.replace(/\n$/, "") : undefined;
  }

  attempt(args: string[], options: RunOptions = {}): Promise<Output> {
    if (!this.#memory || !args.some((arg) => OBJECT_ID.test(arg))) return this.#retry(args, options);
    const key = [...args, options.input].join("\0");
    const output = this.#memory.get(key) ?? this.#retry(args, options);
    this.#memory.set(key, output);
    return output;
  }

  async #retry(args: string[], options: RunOptions): Promise<Output> {
    for (const wait of LOCK_RETRIES_MS) {
      const output = await this.#spawn(args, options);
      if (output.code === 0 || !LOCK_HELD.test(output.stderr)) return output;
      await delay(wait);
    }
    return await this.#spawn(args, options);
  }

  async #spawn(args: string[], options: RunOptions): Promise<Output> {
    const { input, slow, maxBytes, limitMs = slow ? this.#timeouts.slowMs : this.#timeouts.quickMs } = options;
    const detached = slow || hungIn.has(this.cwd);
    const child = this.#start(args, input === undefined ? "null" : "piped", detached);
    // Git may exit without reading it all, and then its status says why.
    if (input !== undefined) new Blob([encode(input)]).stream().pipeTo(child.stdin).catch(() => {});
    const reading = new AbortController();
    const [stdout, stderr] = [collect(child.stdout, reading.signal, maxBytes), collect(child.stderr, reading.signal)];

    let timer = setTimeout(() => {
      reading.abort();
      if (!slow) hungIn.add(this.cwd);
      terminate(child, { group: detached });
    }, limitMs);
    const [{ code }, text] = await Promise.all([child.status, stdout]);
    clearTimeout(timer);
    if (reading.signal.aborted) {
      const message = `git ${args[0]} was stopped after ${limitMs / 1000} s in "${this.cwd}"\n${await stderr}`;
      throw new Refusal("conflict", message.trim().slice(0, MAX_MESSAGE_CHARS), "git_timeout");
    }
    timer = setTimeout(() => reading.abort(), STDERR_GRACE_MS);
    const said = await stderr.finally(() => clearTimeout(timer));
    const cause = code === 128 && NO_DIRECTORY.exec(said)?.[1];
    if (cause) throw this.#cannotRun(cause.startsWith("No such file") ? "the directory was moved or deleted" : cause);
    return { code, stdout: text, stderr: said };
  }

  /**
   * Detached, git has no terminal for ssh to ask on, finishes its step whatever happens to the daemon, and can be ended
   * with all that it started. But that takes a fork, which holds the daemon up five times as long as a plain spawn.
   */
  #start(args: string[], stdin: "null" | "piped", detached: boolean): Deno.ChildProcess {
    const where = { cwd: "/", env: { ...this.#env, ...ENVIRONMENT }, clearEnv: true, detached };
    // Git changes directory itself. A spawn waits for the child to do that, so a hung mount would stop the daemon.
    const all = ["-C", this.cwd, ...args];
    try {
      return new Deno.Command("git", { args: all, ...where, stdin, stdout: "piped", stderr: "piped" }).spawn();
    } catch (error) {
      throw this.#cannotRun(messageOf(error));
    }
  }

  #cannotRun(reason: string): Refusal {
    return new Refusal("conflict", `Cannot run git in "${this.cwd}": ${reason}`, "git_failed");
  }
}

async function collect(
  stream: ReadableStream<Uint8Array>,
  signal: AbortSignal,
  maxBytes = Infinity,
): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  const write = (chunk: Uint8Array, controller: WritableStreamDefaultController): void => {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) controller.error();
  };
  await stream.pipeTo(new WritableStream({ write }), { signal }).catch(() => {});
  return decode(Buffer.concat(chunks));
}

/** The records of `-z` output. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** Records as `-z` input. */
export function nulTerminated(items: string[]): string {
  return items.map((item) => item + "\0").join("");
}
