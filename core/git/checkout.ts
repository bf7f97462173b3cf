// Moving a checked-out branch together with its files.
//
// Each is one git process, which finishes even if the daemon dies. Each keeps what is staged, and fails with nothing
// changed where it would touch an uncommitted or ignored file.

import type { Git } from "./run.ts";

export async function fastForward(git: Git, commit: string): Promise<void> {
  const careful = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "--no-squash"];
  await git.run(["merge", "--quiet", ...careful, commit], { slow: true });
}

export async function moveBack(git: Git, branch: string, commit: string): Promise<void> {
  const careful = ["--no-overwrite-ignore", "--no-recurse-submodules", "--no-track"];
  await git.run(["checkout", "--quiet", ...careful, "-B", branch, commit, "--"], { slow: true }).catch(
    async (error) => {
      // A `post-checkout` hook sets the exit status, though it runs after the move.
      if (await git.line(["rev-parse", "HEAD"]) !== commit) throw error;
    },
  );
}

/** The files that made one of these fail, given git's message. Empty if it failed for another reason. */
export function filesInTheWay(message: string): string[] {
  if (!/would be (overwritten|removed)|would lose untracked files/.test(message)) return [];
  return message.match(/(?<=^\t).+/gm) ?? [];
}
