// Joins the user's terminal to a session, until the detach key, a signal or the session's end.

import { constants } from "node:os";
import { inspectProcesses } from "../../core/agents/claude/liveness.ts";
import { Refusal } from "../../core/platform/refusal.ts";
import type { Client } from "../../protocol/client.ts";
import type { ServerMessage } from "../../protocol/messages.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { follow } from "../control.ts";
import { oneLine } from "../output.ts";
import { shortId } from "../sessions.ts";
import type { DetachKey } from "./detach_key.ts";
import { LocalTerminal, terminalSize } from "./local.ts";

/** For this long after a key the user is taken to be watching, and their phone stays quiet. */
const ATTENTION_MS = 60_000;

interface Ending {
  words: string;
  code: number;
}

/** Exits with 0 after a detach, and otherwise as a shell would report the session's own end. */
export async function attach(session: SessionSummary, key: DetachKey): Promise<never> {
  const id = shortId(session.id);
  const obstacle = obstacleTo(session);
  if (obstacle) throw new Refusal("conflict", `Cannot attach to ${id}: ${obstacle}`);
  console.log(`Attaching to ${id}. ${key.name} detaches.`);
  const { words, code } = await relay(session.id, key);
  console.error(oneLine(words));
  Deno.exit(code);
}

function obstacleTo({ managed, status, pid }: SessionSummary): string | undefined {
  if (!managed) return "it runs in another terminal. Take it over from the dashboard first";
  if (status === "exited") return "it has ended. `arboretum open` shows its last screen";
  for (let ancestor = Deno.ppid; ancestor > 1; ancestor = inspectProcesses([ancestor]).get(ancestor)?.parent ?? 0) {
    if (ancestor === pid) return "this terminal is that session, so it would show itself without end";
  }
}

async function relay(id: string, key: DetachKey): Promise<Ending> {
  const { promise: ended, resolve: end, reject } = Promise.withResolvers<Ending>();
  const detached = `Detached. The session goes on: arboretum attach ${shortId(id)}`;
  for (const signal of ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const) {
    Deno.addSignalListener(signal, () => end({ words: detached, code: codeOf(signal) }));
  }
  // Even a bug must unwind through here, where the terminal is restored.
  addEventListener("error", (event) => (event.preventDefault(), reject(event.error)));

  using terminal = new LocalTerminal();
  using client = await follow();
  let isShown = false;
  const attachment = client.attach(id, {
    mode: "interactive",
    ...terminalSize(),
    write(output, processed): void {
      terminal.show(output);
      processed();
    },
    resized(cols, rows): void {
      // A terminal cannot scale a larger grid down. After this, it is typing that takes the size back.
      if (!isShown && (cols > terminalSize().cols || rows > terminalSize().rows)) attachment.fit();
      isShown = true;
    },
    failed: (words) => isShown ? terminal.announce(oneLine(words)) : end({ words, code: 1 }),
  });
  Deno.addSignalListener("SIGWINCH", () => attachment.resize(terminalSize().cols, terminalSize().rows));
  client.linkChanged.on((connected) => {
    if (!connected) terminal.announce(` Waiting for the daemon. Keys are dropped; ${key.name} detaches.`);
  });
  client.message.on((message) => {
    const ending = endingIn(message, id);
    if (ending) end(ending);
  });
  const attend = attention(client, id);
  const typed = (keys: Uint8Array): void => {
    attend();
    attachment.input(keys);
  };
  readKeys(key, typed).then(() => end({ words: detached, code: 0 }), reject);
  return await ended;
}

/** Resolves at the detach key, or when the terminal closes. */
async function readKeys(key: DetachKey, typed: (keys: Uint8Array) => void): Promise<void> {
  const buffer = new Uint8Array(64 * 1024);
  for (let count; (count = await Deno.stdin.read(buffer).catch(() => null));) {
    const at = key.indexIn(buffer.subarray(0, count));
    typed(buffer.slice(0, at < 0 ? count : at));
    if (at >= 0) return;
  }
}

/** Returns the function that says that the user is there. */
function attention(client: Client, id: string): () => void {
  let lapse: ReturnType<typeof setTimeout> | undefined;
  return () => {
    if (lapse === undefined) client.attend({ sessionIds: [id], queue: false });
    clearTimeout(lapse);
    lapse = setTimeout(() => {
      lapse = undefined;
      client.attend({ sessionIds: [], queue: false });
    }, ATTENTION_MS);
  };
}

/** An overview comes with each connection, and tells what happened while the daemon was away. */
function endingIn(message: ServerMessage, id: string): Ending | undefined {
  if (message.type === "session" && message.session.id === id) return endingOf(message.session);
  if (message.type !== "overview") return undefined;
  const session = message.sessions.find((it) => it.id === id);
  return session ? endingOf(session) : { words: "The session is gone.", code: 1 };
}

function endingOf({ status, stopped, exitCode, signal }: SessionSummary): Ending | undefined {
  if (status !== "exited") return undefined;
  if (stopped) return { words: "The session was stopped.", code: 0 };
  if (signal) return { words: `The session was ended by ${signal}.`, code: codeOf(signal) };
  if (exitCode === null) return { words: "The session was cut short.", code: 1 };
  return { words: `The session exited with status ${exitCode}.`, code: exitCode };
}

function codeOf(signal: string): number {
  return 128 + (constants.signals[signal as keyof typeof constants.signals] ?? 0);
}
