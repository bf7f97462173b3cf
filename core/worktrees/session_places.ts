// What a worktree gives to a session that starts in it.

import type { Context } from "../context.ts";
import type { SessionPlaces } from "../sessions/agent_launcher.ts";
import type { Dependencies } from "./dependencies.ts";
import { startingDirectory } from "./folder.ts";
import { worktreeVariables } from "./script_spec.ts";
import { syncGateFile } from "./setup_gate.ts";
import { refuseIfUntrusted } from "./untrusted.ts";

export function sessionPlaces(
  { options, log }: Context,
  deps: Pick<Dependencies, "repos" | "worktrees">,
): SessionPlaces {
  const { worktrees } = deps;
  return {
    directoryOf: (worktreeId) => startingDirectory(worktrees.get(worktreeId)),
    async additionsFor(cwd) {
      const worktree = await worktrees.resolve(cwd);
      if (!worktree) return {};
      refuseIfUntrusted("start a session in", worktree);
      const { id } = worktree;
      // A port that cannot be saved must not keep the user from a shell in which to free the disk.
      const env = await worktreeVariables(deps, worktree).catch(log.failure("session.variables", { worktreeId: id }));
      const isGated = worktrees.records.get(id)?.besideSetup !== undefined;
      return { env: env ?? undefined, gateFile: isGated ? syncGateFile(options.dataDir, id, true) : undefined };
    },
  };
}
