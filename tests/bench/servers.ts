// Arboretum, ttyd, and ttyd running tmux, each as a way to get a shell and look at it.

import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Emitter } from "../../protocol/emitter.ts";
import { ACK_EVERY_BYTES } from "../../protocol/flow.ts";
import { encodeFrame, HEADER_BYTES, INPUT } from "../../protocol/frames.ts";
import type { TestDaemon } from "../support/daemon.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { until } from "../support/until.ts";
import { connect, SIZE, Viewer } from "./viewer.ts";

/** ttyd's own page sends PAUSE and RESUME at these backlogs. */
const TTYD_PAUSE_BYTES = 1_000_000;
const TTYD_RESUME_BYTES = 400_000;

export interface Shell extends AsyncDisposable {
  /** A new connection. Without tmux, ttyd gives each one a shell of its own. */
  attach(): Promise<Viewer>;
}

export interface Server {
  name: string;
  shell(): Promise<Shell>;
}

/** With a `prefix` such as `/machines/box`, the shells are on that machine. */
export function arboretum(daemon: TestDaemon, prefix = ""): Server {
  async function attach(sessionId: string): Promise<Viewer> {
    const socket = await connect(`${daemon.url}${prefix && `/api/v1${prefix}`}/ws`, [], {
      authorization: `Bearer ${daemon.token}`,
    });
    const send = (message: object) => socket.send(JSON.stringify(message));
    send({ type: "hello", version: 1 });
    send({ type: "attach", sessionId, mode: "interactive", ...SIZE });
    let [channel, acknowledged] = [0, 0];
    return new Viewer(socket, {
      output(message, isBinary) {
        if (isBinary) return message.subarray(HEADER_BYTES);
        channel = JSON.parse(message.toString()).channel ?? channel;
      },
      input: (text) => socket.send(encodeFrame({ type: INPUT, channel, payload: Buffer.from(text) })),
      progress(_, bytes) {
        if (bytes - acknowledged >= ACK_EVERY_BYTES) send({ type: "ack", channel, bytes: acknowledged = bytes });
      },
    });
  }
  return {
    name: "Arboretum",
    async shell() {
      const { id } = await daemon.api.post<{ id: string }>(`${prefix}/sessions`, { command: "bash", ...SIZE });
      return { attach: () => attach(id), [Symbol.asyncDispose]: () => daemon.api.delete(`${prefix}/sessions/${id}`) };
    },
  };
}

export function ttyd(sandbox: Sandbox): Server {
  const executable = onPath("ttyd");
  return { name: "ttyd", shell: () => serve(sandbox, executable, ["bash"]) };
}

export function ttydWithTmux(sandbox: Sandbox): Server {
  const [executable, tmux] = [onPath("ttyd"), onPath("tmux")];
  return {
    name: "ttyd + tmux",
    async shell() {
      const own = ["-S", join(Deno.makeTempDirSync({ dir: sandbox.root }), "tmux"), "-f", "/dev/null"];
      const shell = await serve(sandbox, executable, [tmux, ...own, "new-session", "-A", "-s", "bench", "bash"]);
      return {
        attach: shell.attach,
        async [Symbol.asyncDispose]() {
          await new Deno.Command(tmux, { args: [...own, "kill-server"], clearEnv: true }).output();
          await shell[Symbol.asyncDispose]();
        },
      };
    },
  };
}

function onPath(name: string): string {
  const found = Deno.env.get("PATH")!.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
  if (found) return found;
  throw new Error(`Cannot compare with ${name}: it is not on PATH. Install it, or leave out the section "terminal"`);
}

async function serve({ env, home }: Sandbox, executable: string, argv: string[]): Promise<Shell> {
  // ttyd asks for no password, so its shell is behind a path that nobody can guess.
  const path = `/${crypto.randomUUID()}`;
  const args = ["--interface", "127.0.0.1", "--port", "0", "--base-path", path, "--writable", ...argv];
  const process = new Deno.Command(executable, { args, env, clearEnv: true, cwd: home, stderr: "piped" }).spawn();
  const logged = new Emitter();
  let log = "";
  const write = (text: string) => (log += text, logged.emit());
  process.stderr.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  const port = await until(() => `ttyd to listen:\n${log}`, logged, () => log.match(/Listening on port: (\d+)/)?.[1]);
  return {
    attach: () => attachToTtyd(`http://127.0.0.1:${port}${path}/ws`),
    async [Symbol.asyncDispose]() {
      process.kill("SIGKILL");
      await process.status;
    },
  };
}

/** A message's first character is its type. */
async function attachToTtyd(url: string): Promise<Viewer> {
  const [DATA, PAUSE, RESUME] = ["0", "2", "3"];
  const socket = await connect(url, ["tty"]);
  socket.send(JSON.stringify({ columns: SIZE.cols, rows: SIZE.rows }));
  let paused = false;
  return new Viewer(socket, {
    output: (message) => message[0] === DATA.charCodeAt(0) ? message.subarray(1) : undefined,
    input: (text) => socket.send(Buffer.from(DATA + text)),
    progress(received, processed) {
      const behind = received - processed > (paused ? TTYD_RESUME_BYTES : TTYD_PAUSE_BYTES);
      if (behind !== paused) socket.send(Buffer.from(behind ? PAUSE : RESUME));
      paused = behind;
    },
  });
}
