// Changes in a set of directories on Linux, straight from the kernel.
//
// `Deno.watchFs` will not do here. Watching recursively takes in node_modules and reports every read. Watching each
// directory alone makes every event cost a system call for each watched path, and closing frees none of the watches.

import { join } from "node:path";
import type { Change, DirectoryWatch } from "./directory_watch.ts";

const IN_NONBLOCK_CLOEXEC = 0o4000 | 0o2000000;
const IN = { modify: 0x2, attrib: 0x4, move: 0xc0, create: 0x100, delete: 0x200, deleteSelf: 0x400, moveSelf: 0x800 };
const MASK = Object.values(IN).reduce((all, bit) => all | bit);
const IN_Q_OVERFLOW = 0x4000;
const IN_IGNORED = 0x8000;
const IN_ISDIR = 0x40000000;
/** `struct inotify_event` before its name: descriptor, mask, cookie and the name's length. */
const HEADER_BYTES = 16;

const SYMBOLS = {
  inotify_init1: { parameters: ["i32"], result: "i32" },
  inotify_add_watch: { parameters: ["i32", "buffer", "u32"], result: "i32", nonblocking: true },
  inotify_rm_watch: { parameters: ["i32", "i32"], result: "i32" },
  read: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  close: { parameters: ["i32"], result: "i32" },
} as const;

/** Never closed, since a call may still be running on another thread. */
let libc: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;

export class Inotify implements DirectoryWatch {
  readonly #libc = libc ??= Deno.dlopen("libc.so.6", SYMBOLS);
  readonly #fd = this.#libc.symbols.inotify_init1(IN_NONBLOCK_CLOEXEC);
  readonly #buffer = new Uint8Array(16 * 1024);
  readonly #directories = new Map<number, string>();
  #closed = false;

  async watch(directories: Set<string>): Promise<boolean> {
    const { inotify_add_watch: add, inotify_rm_watch: remove } = this.#libc.symbols;
    for (const [descriptor, directory] of this.#directories) {
      if (directories.has(directory)) continue;
      remove(this.#fd, descriptor);
      this.#directories.delete(descriptor);
    }
    let isComplete = true;
    for (const directory of directories.difference(new Set(this.#directories.values()))) {
      if (this.#closed) break;
      const descriptor = await add(this.#fd, new TextEncoder().encode(directory + "\0"), MASK);
      if (descriptor >= 0) this.#directories.set(descriptor, directory);
      else isComplete = false;
    }
    return isComplete;
  }

  drain(): Change[] {
    const changes: Change[] = [];
    const [buffer, decoder] = [this.#buffer, new TextDecoder()];
    while (true) {
      const length = Number(this.#libc.symbols.read(this.#fd, buffer, BigInt(buffer.length)));
      if (length <= 0) return changes;
      const view = new DataView(buffer.buffer);
      for (let at = 0; at < length;) {
        const [descriptor, mask] = [view.getInt32(at, true), view.getUint32(at + 4, true)];
        const end = at + HEADER_BYTES + view.getUint32(at + 12, true);
        const name = decoder.decode(buffer.subarray(at + HEADER_BYTES, end)).replace(/\0+$/, "");
        for (const change of this.#interpret(descriptor, mask, name)) changes.push(change);
        at = end;
      }
    }
  }

  [Symbol.dispose](): void {
    this.#closed = true;
    this.#libc.symbols.close(this.#fd);
  }

  #interpret(descriptor: number, mask: number, name: string): Change[] {
    if (mask & IN_Q_OVERFLOW) return [...this.#directories.values()].map((path) => ({ path, directory: true }));
    const directory = this.#directories.get(descriptor);
    if (directory === undefined) return [];
    // A watch follows its directory when that is moved, and then no longer stands for the path.
    if (mask & (IN.moveSelf | IN_IGNORED)) {
      for (const [other, path] of this.#directories) {
        if (other !== descriptor && !(mask & IN.moveSelf && path.startsWith(directory + "/"))) continue;
        this.#libc.symbols.inotify_rm_watch(this.#fd, other);
        this.#directories.delete(other);
      }
    }
    return [{ path: join(directory, name), directory: name === "" || (mask & IN_ISDIR) !== 0 }];
  }
}
