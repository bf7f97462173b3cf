// Every process that a script has started, also one that has left its group or lost its parent.

import { readdir, readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import pLimit from "p-limit";

/** Each run of a script has its own value, which whatever it starts inherits. */
export const MARK_VARIABLE = "ARBORETUM_SCRIPT_ID";
const GRACE_MS = 2000;
const POLL_MS = 100;
const READS_AT_ONCE = 8;

interface ListedProcess {
  pid: number;
  parent: number;
  group: number;
  isMarked: boolean;
}

/** Asks them to end, and then kills them. The script's `wrapper` is spared, since its shim ends it. */
export async function endProcessTree(mark: string, wrapper: number | null): Promise<void> {
  const deadline = Date.now() + GRACE_MS;
  const asked = new Set<number>();
  while (true) {
    const pids = treeOf(await listProcesses(`${MARK_VARIABLE}=${mark}`), asked).filter((pid) => pid !== wrapper);
    const isLate = Date.now() > deadline;
    for (const pid of pids) if (isLate || !asked.has(pid)) signal(pid, isLate ? "SIGKILL" : "SIGTERM");
    if (isLate || pids.length === 0) return;
    for (const pid of pids) asked.add(pid);
    await delay(POLL_MS);
  }
}

/** A process that has cleared its environment is still known by its parent or its group. */
function treeOf(all: ListedProcess[], known: Set<number>): number[] {
  const found = new Set(all.filter(({ pid, isMarked }) => isMarked || known.has(pid)));
  for (const { pid, group } of found) {
    for (const other of all) if (other.parent === pid || other.group === group) found.add(other);
  }
  return Array.from(found, ({ pid }) => pid);
}

function signal(pid: number, name: Deno.Signal): void {
  try {
    Deno.kill(pid, name);
  } catch {
    // It has exited, or belongs to another user.
  }
}

/** Zombies are left out, and so are the kernel's threads, which have no group. */
async function listProcesses(entry: string): Promise<ListedProcess[]> {
  if (Deno.build.os === "darwin") return await listWithPs(entry);
  const read = (path: string): Promise<string> => readFile(path, "latin1").catch(() => "");
  const pids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name));
  const listed = await pLimit(READS_AT_ONCE).map(pids, async (pid) => {
    const stat = await read(`/proc/${pid}/stat`);
    const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!Number(group) || state === "Z") return [];
    const isMarked = (await read(`/proc/${pid}/environ`)).includes(entry);
    return { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked };
  });
  return listed.flat();
}

/** Untested on macOS, where `-E` adds the environment to the command of each of the user's processes. */
async function listWithPs(entry: string): Promise<ListedProcess[]> {
  const columns = ["pid", "ppid", "pgid", "state", "command"].flatMap((column) => ["-o", `${column}=`]);
  const { stdout } = await new Deno.Command("/bin/ps", { args: ["-xEww", ...columns] }).output();
  return Array.from(
    new TextDecoder().decode(stdout).matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s].*/gm),
    ([line, pid, parent, group]) => {
      return { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked: line.includes(entry) };
    },
  );
}
