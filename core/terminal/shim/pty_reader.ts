// Reading a terminal's master side from the event loop. This file alone relies on Deno's internals.

import { Socket, type SocketConstructorOpts } from "node:net";
import process from "node:process";
import { check, libc } from "./libc.ts";

interface PipeBinding {
  Pipe: new (type: number) => { open(fd: number): number };
  constants: { SOCKET: number };
}

/**
 * Reads `master` into `buffer`, and calls `onRead` with the count of bytes. Returning false pauses the socket.
 *
 * `tty.ReadStream` would be the public way. But on macOS Deno 2.9.6 takes a master for a slave, opens `/dev/ptmx`
 * again, and reads a new, empty terminal. A pipe handle reads the descriptor that it is given.
 */
export function readMaster(master: number, buffer: Uint8Array, onRead: (count: number) => boolean): Socket {
  const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding("pipe_wrap");
  const handle = new Pipe(constants.SOCKET);
  // A copy, since the handle closes it at the end of the file. macOS reports that before the program's exit.
  const status = handle.open(check("copy the terminal's descriptor", libc.dup(master)));
  if (status !== 0) throw new Error(`cannot read the terminal: error ${status}`);
  const options = { handle, readable: true, writable: false, onread: { buffer, callback: onRead } };
  // macOS revokes the terminal when its program exits. SIGCHLD reports that too, with the status.
  return new Socket(options as unknown as SocketConstructorOpts).on("error", () => {}).resume();
}
