// The C library's terminal and process calls, and the constants that differ between Linux and macOS.

export const IS_MACOS = Deno.build.os === "darwin";

const LINUX = {
  libcPath: "libc.so.6",
  errno: "__errno_location",
  O_NOCTTY: 0x100,
  O_NONBLOCK: 0x800,
  O_CLOEXEC: 0x80000,
  TIOCSWINSZ: 0x5414n,
  TCIFLUSH: 0,
  ISIG: 0x1,
  /** Where `c_lflag` is in a `termios`, in 32-bit words. */
  LFLAG_WORD: 3,
  /** POSIX_SPAWN_SETSID */
  SPAWN_APART: 0x80,
};

const MACOS: typeof LINUX = {
  libcPath: "libSystem.B.dylib",
  errno: "__error",
  O_NOCTTY: 0x20000,
  O_NONBLOCK: 0x4,
  O_CLOEXEC: 0x1000000,
  TIOCSWINSZ: 0x80087467n,
  TCIFLUSH: 1,
  ISIG: 0x80,
  LFLAG_WORD: 6,
  /** POSIX_SPAWN_SETSID | POSIX_SPAWN_CLOEXEC_DEFAULT */
  SPAWN_APART: 0x400 | 0x4000,
};

export const C = {
  ...(IS_MACOS ? MACOS : LINUX),
  O_RDWR: 2,
  IUTF8: 0x4000,
  TCSANOW: 0,
  WNOHANG: 1,
  POLLIN: 1,
  POSIX_SPAWN_SETSIGDEF: 0x4,
  POSIX_SPAWN_SETSIGMASK: 0x8,
  SIGHUP: 1,
  SIGKILL: 9,
  SIGTERM: 15,
};

function int<const P extends Deno.NativeType[]>(...parameters: P): { parameters: P; result: "i32" } {
  return { parameters, result: "i32" };
}

export const libc = Deno.dlopen(C.libcPath, {
  errno: { name: C.errno, parameters: [], result: "pointer" },
  strerror: { parameters: ["i32"], result: "pointer" },
  open: int("buffer", "i32"),
  dup: int("i32"),
  read: int("i32", "buffer", "usize"),
  write: int("i32", "buffer", "usize"),
  poll: int("buffer", "usize", "i32"),
  kill: int("i32", "i32"),
  waitpid: int("i32", "buffer", "i32"),
  posix_openpt: int("i32"),
  grantpt: int("i32"),
  unlockpt: int("i32"),
  ptsname: { parameters: ["i32"], result: "pointer" },
  tcgetattr: int("i32", "buffer"),
  tcsetattr: int("i32", "i32", "buffer"),
  tcflush: int("i32", "i32"),
  tcgetpgrp: int("i32"),
  ioctl: int("i32", "u64", "buffer"),
  // Apple silicon passes variadic arguments on the stack, which six fillers reach by using up the registers.
  ioctlOnStack: { name: "ioctl", ...int("i32", "u64", "i32", "i32", "i32", "i32", "i32", "i32", "buffer") },
  sigfillset: int("buffer"),
  posix_spawn: int("buffer", "buffer", "buffer", "buffer", "buffer", "buffer"),
  posix_spawnattr_init: int("buffer"),
  posix_spawnattr_setflags: int("buffer", "i16"),
  posix_spawnattr_setsigdefault: int("buffer", "buffer"),
  posix_spawnattr_setsigmask: int("buffer", "buffer"),
  posix_spawn_file_actions_init: int("buffer"),
  posix_spawn_file_actions_addopen: int("buffer", "i32", "buffer", "i32", "u32"),
  posix_spawn_file_actions_adddup2: int("buffer", "i32", "i32"),
  posix_spawn_file_actions_addchdir_np: int("buffer", "buffer"),
  // In glibc from 2.34. macOS has a flag instead.
  posix_spawn_file_actions_addclosefrom_np: { ...int("buffer", "i32"), optional: true },
}).symbols;

/** Zeroed room for any of the structs used here. The largest, glibc's `posix_spawnattr_t`, takes 336 bytes. */
export function struct(): Uint32Array<ArrayBuffer> {
  return new Uint32Array(128);
}

export function cString(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text + "\0");
}

/** A null-terminated `char *[]`. Its strings follow it in the same buffer, so they live as long as it does. */
export function cStrings(texts: string[]): Uint8Array<ArrayBuffer> {
  const strings = texts.map(cString);
  let offset = (strings.length + 1) * BigUint64Array.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(strings.reduce((size, { length }) => size + length, offset));
  const address = Deno.UnsafePointer.value(Deno.UnsafePointer.of(bytes));
  const pointers = new BigUint64Array(bytes.buffer, 0, strings.length);
  for (const [index, string] of strings.entries()) {
    pointers[index] = address + BigInt(offset);
    bytes.set(string, offset);
    offset += string.length;
  }
  return bytes;
}

export function describeErrno(errno: number): string {
  return Deno.UnsafePointerView.getCString(libc.strerror(errno)!);
}

/** Passes on a call's result, unless it is the -1 that says to look at `errno`. */
export function check(action: string, result: number): number {
  if (result !== -1) return result;
  throw new Error(`cannot ${action}: ${describeErrno(new Deno.UnsafePointerView(libc.errno()!).getInt32())}`);
}
