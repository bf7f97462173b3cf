// A synchronous call on a hung mount stops the whole daemon, so none may touch a repository or a session's directory.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** In Deno, the `mkdir` of node:fs/promises blocks too. `Deno.mkdir` does not. */
const BLOCKING = /[a-z]Sync\b|(?<!Deno\.)\bmkdir\(/;

/** The files that may block, by what they touch. */
const ALLOWED = {
  "the data directory": [
    ...["instance_lock.ts", "bundled_command.ts", "platform/log.ts", "platform/store/store.ts"],
    ...["sessions/uploads.ts", "sessions/images.ts", "agents/claude/status_files.ts", "terminal/shim/shim.ts"],
    ...["worktrees/setup_gate.ts", "worktrees/checkpoints/checkpoints.ts", "history/text_index/database.ts"],
    ...["agents/claude/launch.ts", "git/scratch.ts", "machines/machine_link.ts", "terminal/files.ts"],
    ...["worktrees/review/anchors.ts", "worktrees/review/reviewed.ts"],
  ],
  "an agent's own folder": [
    ...["agents/claude/registry.ts", "agents/claude/config_dirs.ts"],
    ...["history/transcript_file.ts", "history/transcript.ts"],
  ],
  "the process table, and Deno's own path": ["agents/claude/liveness.ts", "previews/system/linux.ts", "self.ts"],
};

Deno.test("only the listed files of the daemon make synchronous file calls", () => {
  const blocking = globSync("{core,routes}/**/*.{ts,tsx}", { cwd: root })
    .filter((file) => BLOCKING.test(Deno.readTextFileSync(join(root, file))));
  assert.deepEqual(blocking.sort(), Object.values(ALLOWED).flat().map((file) => `core/${file}`).sort());
});
