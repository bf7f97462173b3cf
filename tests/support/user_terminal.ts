// The user's own terminal: a shell on a real PTY, and an emulator that answers queries as a terminal does.

import { Buffer } from "node:buffer";
import { Pty } from "../../core/terminal/shim/pty.ts";
import { PROGRAM } from "./daemon.ts";
import type { Sandbox } from "./sandbox.ts";
import { TestScreen } from "./terminal.ts";

/** In its shell, `arboretum` runs the checkout on the sandbox's data directory. */
export class UserTerminal extends TestScreen implements AsyncDisposable {
  readonly #pty: Pty;
  readonly #exited = Promise.withResolvers<unknown>();
  readonly #prompted = Promise.withResolvers<void>();
  #answers = true;

  constructor(sandbox: Sandbox, { cwd = sandbox.home, cols = 100, rows = 30 } = {}) {
    super({ cols, rows });
    const argv = [...PROGRAM, "--data-dir", sandbox.dataDir].map((word) => `'${word}'`).join(" ");
    const bin = Deno.makeTempDirSync({ dir: sandbox.root });
    Deno.writeTextFileSync(`${bin}/arboretum`, `#!/bin/sh\necho $$ > ~/cli.pid\nexec ${argv} "$@"\n`, { mode: 0o755 });
    const env = { ...sandbox.env, TERM: "xterm-256color", PS1: "desk> ", PATH: `${bin}:${sandbox.env.PATH}` };
    // With no line editing, the shell itself sets no mode and repairs none.
    this.#pty = new Pty({ file: "/bin/bash", argv: ["bash", "--norc", "--noediting"], cwd, env, cols, rows }, {
      output: (chunk) => this.xterm.write(chunk.slice(), this.#prompted.resolve),
      exit: this.#exited.resolve,
    });
    this.xterm.onData((answer) => this.#answers && this.type(answer));
  }

  /** Everything, the scrollback included. */
  get text(): string {
    const { normal } = this.xterm.buffer;
    return Array.from({ length: normal.length }, (_, y) => normal.getLine(y)!.translateToString(true)).join("\n");
  }

  /** Keys wait for the first prompt, which would otherwise land in the middle of the output. */
  type(keys: string): void {
    this.#prompted.promise.then(() => this.#pty.write(Buffer.from(keys)));
  }

  /** Once it has ended, the shell prints `status` and its exit status. */
  run(command: string): void {
    this.type(`${command}; echo "status $?"\r`);
  }

  resize(cols: number, rows: number): void {
    this.xterm.resize(cols, rows);
    this.#pty.resize({ cols, rows });
  }

  /** What programs can switch on and off, without the cursor's place. */
  async modes(): Promise<string[]> {
    this.#answers = false;
    const { answers } = await this.state();
    this.#answers = true;
    return answers.filter((answer) => !answer.endsWith("R"));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#pty.end();
    await this.#exited.promise;
  }
}
