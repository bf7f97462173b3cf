// Finding the daemon on another machine, and saying what to run there when it does not answer.

import { posix } from "node:path";
import type { NewMachine } from "../../protocol/machines.ts";
import { CONTROL_SOCKET } from "../context.ts";
import { shellWords } from "../self.ts";
import { type SshConnection, SshRefusal } from "./ssh.ts";

/** On Linux. macOS takes four fewer, and ssh then says so itself. */
const MAX_SOCKET_BYTES = 107;

/** Whatever the user's shell prints at its start comes before the marked line. */
const FIND_HOMES = `printf '\\nhomes=%s\\t%s\\n' "$HOME" "\${XDG_DATA_HOME:-$HOME/.local/share}"`;

export async function findDataDir(ssh: SshConnection, { dataDir }: NewMachine): Promise<string> {
  if (dataDir?.startsWith("/")) return dataDir;
  const [, home, dataHome] = (await ssh.run(FIND_HOMES)).match(/^homes=(\/.*)\t(\/.*)$/m) ?? [];
  if (!home || !dataHome) {
    throw new SshRefusal("Its home directory could not be found. Give its data directory in full");
  }
  return dataDir ? posix.join(home, dataDir.replace(/^~(\/|$)/, "")) : posix.join(dataHome, "arboretum");
}

/** As `ssh -L` takes it. */
export function socketIn(dataDir: string): string {
  const path = posix.join(dataDir, CONTROL_SOCKET);
  const advice = "Make a symbolic link to it there, and add the machine with that as its data directory";
  if (/[[\]%\\\n]|\$\{/.test(path) || new TextEncoder().encode(path).length > MAX_SOCKET_BYTES) {
    throw new SshRefusal(`ssh cannot forward to "${path}": the path is too long, or has special characters. ${advice}`);
  }
  return `[${path}]`;
}

export async function whyNoDaemon(ssh: SshConnection, machine: NewMachine, dataDir: string): Promise<string> {
  const { name } = machine;
  const flag = machine.dataDir ? ` --data-dir ${shellWords([dataDir])}` : "";
  const start = `\`arboretum service install${flag}\``;
  const found = await ssh.run(`test -e ${shellWords([posix.join(dataDir, "store.db")])} && echo found; true`)
    .catch(() => "found");
  if (/^found$/m.test(found)) {
    return `Arboretum is not running on ${name}, or sshd forwards no sockets there. On ${name}, run ${start}`;
  }
  return `Arboretum has never run in "${dataDir}" on ${name}. In a clone of it there, run ` +
    `\`npx -y deno@${Deno.version.deno} task install\` and then ${start}. If it keeps its data elsewhere, add the ` +
    "machine with that data directory";
}
