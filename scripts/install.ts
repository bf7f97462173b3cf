// `deno task install`: puts `arboretum` on PATH, as a copy of the packed file that owes nothing to this clone.

import { readFile } from "node:fs/promises";
import { basename, delimiter, dirname, join } from "node:path";
import { absolutePath } from "../cli/directories.ts";
import { DENO_FLAGS, EXECUTABLE, shellWords } from "../core/self.ts";
import { PACKED, writeExecutable } from "./pack.ts";

const isOnPath = (folder: string): boolean =>
  (Deno.env.get("PATH") ?? "").split(delimiter).some((entry) => absolutePath(entry) === folder);

/** Where `deno install` would put it, unless only ~/.local/bin is on PATH. */
function binFolder(): string {
  const root = Deno.env.get("DENO_INSTALL_ROOT");
  if (root) return absolutePath(basename(root) === "bin" ? root : join(root, "bin"));
  const [usual, local] = [absolutePath("~/.deno/bin"), absolutePath("~/.local/bin")];
  return !isOnPath(usual) && isOnPath(local) ? local : usual;
}

const bin = binFolder();
const command = join(bin, "arboretum");
const program = join(dirname(bin), "lib/arboretum/arboretum.js");
for (const file of [command, program]) await Deno.mkdir(dirname(file), { recursive: true });
await writeExecutable(program, await Deno.readTextFile(PACKED));
// npx keeps Deno in a cache, which may be cleared.
const deno = EXECUTABLE.includes("/_npx/") ? join(dirname(program), "deno") : EXECUTABLE;
if (deno !== EXECUTABLE) await writeExecutable(deno, await readFile(EXECUTABLE));
await writeExecutable(command, `#!/bin/sh\nexec ${shellWords([deno, "run", ...DENO_FLAGS, program])} "$@"\n`);

console.log(`Installed ${command}`);
if (!isOnPath(bin)) console.log(`That folder is not on PATH. Add it with: export PATH=${shellWords([bin])}:"$PATH"`);
