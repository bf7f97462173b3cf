// Fetching when the user has not asked for it, which must never move a local branch.

import type { Git } from "./run.ts";

export async function fetchRemote(git: Git, remote: string, limitMs: number): Promise<void> {
  // A bare clone has no refspec, and a mirror's overwrites local branches.
  const configured = await git.ask(["config", "--get-all", `remote.${remote}.fetch`]);
  const isUsual = configured !== undefined && !/:(refs\/heads\/|refs\/\*|(?!refs\/))/.test(configured);
  const what = isUsual ? ["--", remote] : ["--refmap=", "--", remote, `+refs/heads/*:refs/remotes/${remote}/*`];
  // An agent's own `git pull` may be about to read FETCH_HEAD.
  await git.run(["fetch", "--quiet", "--no-write-fetch-head", "--no-auto-gc", ...what], { slow: true, limitMs });
}
