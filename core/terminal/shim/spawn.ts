// Starting a program as the leader of a new session on a terminal, and learning how it ended.

import { C, cString, cStrings, describeErrno, IS_MACOS, libc, struct } from "./libc.ts";
import type { ExitStatus, Launch } from "./protocol.ts";

/** On macOS a terminal opened by `posix_spawn` does not become the controlling one, so a shell opens it again. */
const REOPEN_TERMINAL = 'exec "$@" <>"$0" >&0 2>&0';

/** Returns the program's pid. */
export function spawnOn(terminal: string, launch: Launch): number {
  const { file, argv } = IS_MACOS
    ? { file: "/bin/sh", argv: ["sh", "-c", REOPEN_TERMINAL, terminal, launch.file, ...launch.argv.slice(1)] }
    : launch;

  const actions = struct();
  libc.posix_spawn_file_actions_init(actions);
  libc.posix_spawn_file_actions_addopen(actions, 0, cString(terminal), C.O_RDWR, 0);
  libc.posix_spawn_file_actions_adddup2(actions, 0, 1);
  libc.posix_spawn_file_actions_adddup2(actions, 0, 2);
  libc.posix_spawn_file_actions_addchdir_np(actions, cString(launch.cwd));
  libc.posix_spawn_file_actions_addclosefrom_np?.(actions, 3);

  // Deno ignores SIGPIPE, and a program would inherit that.
  const attributes = struct();
  const everySignal = struct();
  libc.sigfillset(everySignal);
  libc.posix_spawnattr_init(attributes);
  libc.posix_spawnattr_setsigdefault(attributes, everySignal);
  libc.posix_spawnattr_setsigmask(attributes, struct());
  libc.posix_spawnattr_setflags(attributes, C.SPAWN_APART | C.POSIX_SPAWN_SETSIGDEF | C.POSIX_SPAWN_SETSIGMASK);

  const pid = new Int32Array(1);
  const env = Object.entries(launch.env).map(([name, value]) => `${name}=${value}`);
  const errno = libc.posix_spawn(pid, cString(file), actions, attributes, cStrings(argv), cStrings(env));
  if (errno !== 0) throw new Error(describeErrno(errno));
  return pid[0]!;
}

/** Collects the program's status, or returns undefined while it runs. */
export function reap(pid: number): ExitStatus | undefined {
  const word = new Int32Array(1);
  if (libc.waitpid(pid, word, C.WNOHANG) !== pid) return undefined;
  const signal = word[0]! & 0x7f;
  return signal === 0 ? { code: word[0]! >> 8 & 0xff, signal: null } : { code: null, signal };
}
