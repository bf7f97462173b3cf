// Work on whole folders. Other programs do it, so a large folder or a hung mount holds up no thread of the daemon.

import { Refusal } from "./refusal.ts";
import { terminate } from "./terminate.ts";
import { within } from "./within.ts";

/** Enough for some millions of files on a local disk. */
const LIMIT_MS = 120_000;

async function run(program: string, args: string[]): Promise<{ success: boolean; stdout: string; stderr: string }> {
  const child = new Deno.Command(program, { args, stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
  const output = await within(LIMIT_MS, child.output());
  if (!output) {
    terminate(child, { group: false });
    throw new Refusal("conflict", `${program} was stopped after ${LIMIT_MS / 1000} s`, "disk_timeout");
  }
  const decoder = new TextDecoder();
  return { success: output.success, stdout: decoder.decode(output.stdout), stderr: decoder.decode(output.stderr) };
}

/** What is missing or unreadable counts as nothing. Every path in this file is absolute. */
export async function bytesIn(...paths: string[]): Promise<number> {
  const { stdout } = await run("du", ["-sk", ...paths]);
  return 1024 * (stdout.match(/^\d+(?=\t)/gm)?.reduce((sum, it) => sum + Number(it), 0) ?? 0);
}

/** The first path under `folder` that a `find` expression matches. It fails if a part cannot be read. */
export async function findFirst(folder: string, expression: string[]): Promise<string | undefined> {
  const { success, stdout, stderr } = await run("find", [folder, ...expression, "-print", "-quit"]);
  if (!success) throw new Refusal("conflict", `Cannot search "${folder}": ${stderr.split("\n", 1)[0]}`);
  return stdout.replace(/\n$/, "") || undefined;
}

/** Follows no symbolic link. */
export async function deleteAll(path: string): Promise<void> {
  if ((await run("rm", ["-rf", path])).success) return;
  // Some package caches make their folders read-only.
  await run("find", [path, "-type", "d", "-exec", "chmod", "u+rwx", "{}", ";"]);
  const { success, stderr } = await run("rm", ["-rf", path]);
  if (!success) throw new Refusal("conflict", `Cannot delete "${path}": ${stderr.split("\n", 1)[0]}`);
}
