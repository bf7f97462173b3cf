// Two ways to leave a daemon with no room to write, neither of which fills a real disk or needs privileges.

import { join } from "node:path";
import { PROGRAM } from "../../support/daemon.ts";
import { HAS_PROC } from "../../support/processes.ts";
import type { Sandbox } from "../../support/sandbox.ts";

export interface Disk {
  /** The argv of a daemon whose data directory is on this disk. */
  program: string[];
  /** The path at which this process sees what the daemon sees at `path`. */
  outside(path: string): string;
  fill(daemonPid: number): Promise<void>;
  free(daemonPid: number): Promise<void>;
}

async function succeeds(program: string, ...args: string[]): Promise<boolean> {
  return (await new Deno.Command(program, { args }).output()).success;
}

const UNSHARE = ["--user", "--map-root-user", "--mount"];

/** Most containers forbid it. */
export const CAN_MOUNT = HAS_PROC && await succeeds("unshare", ...UNSHARE, "mount", "-t", "tmpfs", "probe", "/tmp");

/** A file system of 16 MiB at `~/disk`, in a namespace that lasts as long as the sandbox. */
export async function smallFileSystem(sandbox: Sandbox): Promise<Disk> {
  const mount = join(sandbox.home, "disk");
  await Deno.mkdir(mount);
  sandbox.dataDir = join(mount, "data");
  const args = [...UNSHARE, "sh", "-c", 'mount -t tmpfs -o size=16m small "$0" && echo && exec cat', mount];
  const keeper = sandbox.use(new Deno.Command("unshare", { args, stdin: "piped", stdout: "piped" }).spawn());
  sandbox.defer(() => keeper.stdin.close());
  for await (const _ of keeper.stdout) break;

  const outside = (path: string) => `/proc/${keeper.pid}/root${path}`;
  const ballast = outside(join(mount, "ballast"));
  return {
    program: ["nsenter", `--target=${keeper.pid}`, "--user", "--mount", "--preserve-credentials", ...PROGRAM],
    outside,
    fill: () =>
      Deno.writeFile(ballast, new Uint8Array(16 << 20), { append: true }).then(
        () => Promise.reject(new Error("The small file system did not fill up")),
        () => {},
      ),
    free: () => Deno.remove(ballast),
  };
}

/** The daemon, and whatever it starts meanwhile, can write no byte to any file. */
export function fileSizeLimit(): Disk {
  const limit = (bytes: string) => async (pid: number) => {
    if (!await succeeds("prlimit", `--pid=${pid}`, `--fsize=${bytes}:`)) throw new Error("prlimit failed");
  };
  return {
    // A full disk sends no signal.
    program: ["sh", "-c", `trap '' XFSZ; exec "$@"`, "sh", ...PROGRAM],
    outside: (path) => path,
    fill: limit("0"),
    free: limit("unlimited"),
  };
}
