// One OpenSSH connection to another machine. Commands and forwarded sockets share it.

import { rm } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import type { DaemonOptions } from "../context.ts";
import { isReachable } from "../platform/paths.ts";
import { findProgram } from "../terminal/launch.ts";

const CONNECT_SECONDS = 10;
const COMMAND_MS = 10_000;
const POLL_MS = 25;
const MAX_OUTPUT_CHARS = 4096;

/** On the command line, these win over the user's config. Its hosts, keys, agent and jumps all apply. */
const OPTIONS = {
  BatchMode: "yes",
  StrictHostKeyChecking: "yes",
  ConnectTimeout: CONNECT_SECONDS,
  // The other machine gets no way back in.
  ForwardAgent: "no",
  ForwardX11: "no",
  GSSAPIDelegateCredentials: "no",
  ClearAllForwardings: "yes",
  Tunnel: "no",
  // Each of these would outlive the daemon, or keep the connection from being shared.
  ControlMaster: "yes",
  ControlPersist: "no",
  PermitLocalCommand: "no",
  StreamLocalBindUnlink: "yes",
};

/** The daemon holds the other end of standard input. When that closes, however the daemon ends, so does the group. */
const WATCHDOG = `exec 3<&0; (cat <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-`;

/** ssh said no, and will again until the user does something. */
export class SshRefusal extends Error {}

export class SshConnection implements Disposable {
  /** Aborts when ssh has exited, with its reason. */
  readonly lost: AbortSignal;
  readonly #ssh: string;
  readonly #destination: string;
  readonly #controlPath: string;
  readonly #options: DaemonOptions;
  readonly #master: Deno.ChildProcess;
  readonly #forwards = new Map<string, Promise<unknown>>();

  private constructor(ssh: string, destination: string, controlPath: string, options: DaemonOptions) {
    [this.#ssh, this.#destination, this.#controlPath, this.#options] = [ssh, destination, controlPath, options];
    const flags = Object.entries(OPTIONS).flatMap(([name, value]) => ["-o", `${name}=${value}`]);
    const args = ["-c", WATCHDOG, "ssh", ssh, "-N", "-S", controlPath, ...flags, "--", destination];
    this.#master = this.#spawn("/bin/sh", args, "null");
    const lost = new AbortController();
    this.lost = lost.signal;
    const said = endOf(this.#master.stderr);
    this.#master.status.then(async () => {
      this[Symbol.dispose]();
      lost.abort(failureFrom(await said));
    });
  }

  /** `controlPath` is relative to the data directory, so that it is short enough for a socket. */
  static async open(
    destination: string,
    controlPath: string,
    options: DaemonOptions,
    signal: AbortSignal,
  ): Promise<SshConnection> {
    const ssh = await findProgram("ssh", options.dataDir, options.env);
    if (!ssh) throw new SshRefusal("ssh was not found on PATH. Install OpenSSH");
    await rm(controlPath, { force: true });
    const connection = new SshConnection(ssh, destination, controlPath, options);
    // ssh's own limit covers neither a jump host nor signing in.
    const deadline = Date.now() + 2 * CONNECT_SECONDS * 1000;
    try {
      for (; !await isReachable(controlPath); await delay(POLL_MS)) {
        for (const each of [signal, connection.lost]) each.throwIfAborted();
        if (Date.now() > deadline) throw new Error("ssh got no answer");
      }
      return connection;
    } catch (error) {
      connection[Symbol.dispose]();
      throw error;
    }
  }

  /** Runs it with `sh`, whatever the user's shell there is. Returns the end of what it printed. */
  run(script: string): Promise<string> {
    return this.#request(["-T", "--", this.#destination, "sh"], script);
  }

  /** `remote` is a socket's path, or an address and a port. Asking again for the same `local` does nothing. */
  async forward(local: string, remote: string): Promise<void> {
    const args = ["-O", "forward", "-L", `./${local}:${remote}`, "--", this.#destination];
    const forward = this.#forwards.get(local) ?? this.#request(args);
    this.#forwards.set(local, forward);
    await forward.catch((error: unknown) => {
      this.#forwards.delete(local);
      throw error;
    });
  }

  [Symbol.dispose](): void {
    this.#master.stdin.close().catch(() => {/* It is closed already. */});
  }

  /** With no config, so that none of the user's forwards is asked for, and with no way to connect by itself. */
  async #request(args: string[], input = ""): Promise<string> {
    const shared = ["-F", "/dev/null", "-S", this.#controlPath, "-o", "ProxyCommand=false"];
    const child = this.#spawn(this.#ssh, [...shared, ...args], "piped", AbortSignal.timeout(COMMAND_MS));
    new Blob([input]).stream().pipeTo(child.stdin).catch(() => {/* Its status says why. */});
    // The connection's own process holds these streams for as long as the command runs.
    const output = Promise.all([endOf(child.stdout), endOf(child.stderr)]);
    const { success, signal } = await child.status;
    if (signal) throw new Error("ssh got no answer");
    const [stdout, stderr] = await output;
    if (!success) throw failureFrom(stderr);
    return stdout;
  }

  /** Detached, so that it has no terminal to ask for a passphrase on. */
  #spawn(program: string, args: string[], stdout: "null" | "piped", signal?: AbortSignal): Deno.ChildProcess {
    const { env, dataDir: cwd } = this.#options;
    const stdio = { stdin: "piped", stdout, stderr: "piped" } as const;
    return new Deno.Command(program, { args, cwd, env, clearEnv: true, detached: true, signal, ...stdio }).spawn();
  }
}

async function endOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  let text = "";
  for await (const part of stream.pipeThrough(new TextDecoderStream())) text = (text + part).slice(-MAX_OUTPUT_CHARS);
  return text;
}

function failureFrom(stderr: string): Error {
  const lines = stderr.split(/[\r\n]+/).filter((line) => !/^(@*$|channel \d+: open failed)/.test(line));
  const reason = lines.map((line) => line.replace(/^@ *| *@$/g, "")).join("\n") || "The ssh connection was closed";
  const isRefusal = /Host key verification failed|Permission denied|Too many authentication failures/.test(reason);
  return isRefusal ? new SshRefusal(reason) : new Error(reason);
}
