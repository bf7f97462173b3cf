// Named pipes, by which a test holds a script at a line, or learns that a process has ended.

import assert from "node:assert/strict";
import { closeSync, openSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";
import { DEADLINE_MS } from "./until.ts";

export function fifo(sandbox: Sandbox, name: string): string {
  const path = join(sandbox.root, name);
  assert(new Deno.Command("mkfifo", { args: [path] }).outputSync().success);
  return path;
}

/** Waits until a script has opened the pipe and closed it again. */
export function readPipe(path: string): Promise<string> {
  return withDeadline(path, readFile(path, "utf8"));
}

/** Waits until a script reads the pipe. */
export function writePipe(path: string, text = ""): Promise<void> {
  return withDeadline(path, writeFile(path, text));
}

function withDeadline<T>(path: string, waiting: Promise<T>): Promise<T> {
  const timeout = new Error(`Timed out waiting for the other end of ${path}`);
  const { promise, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    reject(timeout);
    // Frees the thread that waits for the other end.
    closeSync(openSync(path, "r+"));
  }, DEADLINE_MS);
  return Promise.race([waiting, promise]).finally(() => clearTimeout(timer));
}
