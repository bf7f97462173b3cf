// The real daemon in a process of its own, and a signed-in client that follows it.

import { fileURLToPath } from "node:url";
import { Client } from "../../protocol/client.ts";
import { Emitter } from "../../protocol/emitter.ts";
import { Api, type List } from "../../protocol/rest.ts";
import type { NewSession, SessionSummary } from "../../protocol/sessions.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { reservePort } from "./ports.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

export const PROGRAM = [Deno.execPath(), "run", "-A", fileURLToPath(new URL("../../main.ts", import.meta.url))];

function command(sandbox: Sandbox, [program, ...args]: string[], more: Deno.CommandOptions) {
  const stdio = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
  return new Deno.Command(program!, { args, cwd: sandbox.home, env: sandbox.env, clearEnv: true, ...stdio, ...more });
}

/** Runs `arboretum` to its end, on the sandbox's data directory. */
export async function runCli(sandbox: Sandbox, args: string[], { cwd = sandbox.home, program = PROGRAM } = {}) {
  const argv = [...program, ...args, "--data-dir", sandbox.dataDir];
  const { code, stdout, stderr } = await command(sandbox, argv, { cwd }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

export interface DaemonOptions {
  args?: string[];
  /** The argv that runs Arboretum. */
  program?: string[];
  /** Ctrl-C then reaches only its owner, which can end the sessions first. */
  detached?: boolean;
}

/** Disposing of it ends its sessions too. Declare it after its sandbox, so that it goes first. */
export class TestDaemon implements AsyncDisposable {
  url = "";
  token = "";
  /** What the current process has printed. */
  stdout = "";
  stderr = "";
  api!: Api;
  /** Subscribed to the overview. */
  client!: Client;
  /** A message came, or the daemon started. */
  readonly changed = new Emitter();
  readonly #port: number;
  #process?: Deno.ChildProcess;

  private constructor(readonly sandbox: Sandbox, readonly options: DaemonOptions) {
    this.#port = sandbox.use(reservePort()).port;
  }

  static async start(sandbox: Sandbox, options: DaemonOptions = {}): Promise<TestDaemon> {
    const daemon = new TestDaemon(sandbox, options);
    await daemon.start();
    return daemon;
  }

  get pid(): number {
    return this.#process!.pid;
  }

  /** It always takes the same port, so that open pages find it again. */
  async start(): Promise<void> {
    const { program = PROGRAM, args = [], detached } = this.options;
    const flags = ["--port", String(this.#port), "--data-dir", this.sandbox.dataDir, ...args];
    const process = this.#process = command(this.sandbox, [...program, ...flags], { detached }).spawn();
    const printed = new Emitter();
    const collect = async (name: "stdout" | "stderr") => {
      this[name] = "";
      for await (const text of process[name].pipeThrough(new TextDecoderStream())) {
        this[name] += text;
        printed.emit();
      }
    };
    let ended = false;
    Promise.all([collect("stdout"), collect("stderr")]).then(() => (ended = true, printed.emit()));
    this.url = await until("the daemon to listen", printed, () => {
      if (ended) throw new Error(`The daemon exited:\n${this.stderr}`);
      return this.stdout.match(/^Listening on (\S+)\n/m)?.[1];
    });
    this.token = this.stdout.match(/^Token: (\S+)$/m)?.[1] ?? this.token;
    this.api = new Api({ url: this.url, token: this.token });
    this.client = new Client({ url: this.url, token: this.token });
    this.client.subscribe();
    this.client.message.on(() => this.changed.emit());
    await until("the WebSocket", this.client.linkChanged, () => this.client.connected);
  }

  async stop(signal: Deno.Signal = "SIGTERM"): Promise<Deno.CommandStatus> {
    const process = this.#process!;
    this.#process = undefined;
    this.client.close();
    process.kill(signal);
    return await process.status;
  }

  async restart(signal: Deno.Signal = "SIGKILL"): Promise<void> {
    await this.stop(signal);
    await this.start();
  }

  /** A signed-in request, for a test of the status or the headers. `path` is from the root. */
  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}`, ...init.headers };
    return fetch(this.url + path, { redirect: "manual", ...init, headers });
  }

  startSession(request: NewSession): Promise<SessionSummary> {
    return this.api.post("/sessions", request);
  }

  async sessions(): Promise<SessionSummary[]> {
    return (await this.api.get<List<SessionSummary>>("/sessions")).items;
  }

  /** Waits until the session with that id, or any when it is null, passes `check`. */
  untilSession(id: string | null, check: (session: SessionSummary) => unknown): Promise<SessionSummary> {
    return this.#untilItem("/sessions", id, check);
  }

  untilWorktree(id: string | null, check: (worktree: Worktree) => unknown): Promise<Worktree> {
    return this.#untilItem("/worktrees", id, check);
  }

  /** Claude writes its transcript a moment late, so a test that kills it and then resumes waits for this first. */
  untilRecorded(claudeSessionId: string | null, text: string): Promise<unknown> {
    const changes = { on: (look: () => void) => this.client.watch(`conversation:${claudeSessionId}`, look) };
    const page = () => this.api.get(`/history/${claudeSessionId}/entries`);
    return until(`"${text}" in the transcript`, changes, async () => JSON.stringify(await page()).includes(text));
  }

  #untilItem<T extends { id: string }>(path: string, id: string | null, check: (item: T) => unknown): Promise<T> {
    let seen: T[] = [];
    return until(() => `${check} among ${JSON.stringify(seen, null, 2)}\n${this.stderr}`, this.changed, async () => {
      seen = (await this.api.get<List<T>>(path)).items.filter((item) => id === null || item.id === id);
      return seen.find(check);
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#process) await this.start();
    try {
      const running = (await this.sessions()).filter(({ managed, status }) => managed && status !== "exited");
      const { items: worktrees } = await this.api.get<List<Worktree>>("/worktrees");
      await Promise.allSettled([
        ...running.map(({ id }) => this.api.delete(`/sessions/${id}`)),
        ...worktrees.filter(({ setup }) => setup === "running").map(({ id }) =>
          this.api.delete(`/worktrees/${id}/setup`)
        ),
        ...worktrees.filter(({ run }) => run === "running").map(({ id }) => this.api.delete(`/worktrees/${id}/run`)),
        ...worktrees.flatMap(({ id, ports = [] }) =>
          ports.map((it) => this.api.delete(`/worktrees/${id}/servers/${it}`))
        ),
      ]);
    } finally {
      await this.stop();
    }
    if (/^(\w*Error|error): /m.test(this.stderr)) throw new Error(`The daemon reported a bug:\n${this.stderr}`);
  }
}
