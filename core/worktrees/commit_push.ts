// Committing a worktree's work, and exchanging commits with remotes.

import type { Pushed } from "../../protocol/changes.ts";
import { pullRequestUrl } from "../git/forge.ts";
import { nulTerminated } from "../git/run.ts";
import { Refusal } from "../platform/refusal.ts";
import { someOf } from "./names.ts";
import type { Dependencies } from "./dependencies.ts";
import { labelOf } from "./worktrees.ts";

/** Commits everything that is uncommitted, but for repositories that lie inside the worktree. */
export function commit({ worktrees }: Dependencies, id: string, message: string): Promise<{ commit: string }> {
  return worktrees.act(id, "being committed", async ({ git, worktree, reading: { status, operation } }) => {
    const refuse = (reason: string): never => {
      throw new Refusal("conflict", `Cannot commit in ${labelOf(worktree)}: ${reason}`);
    };
    if (status.unmerged.length > 0) {
      refuse(
        `conflicts are unresolved in ${
          someOf(status.unmerged)
        }. Fix them and \`git add\` those files, or ask Claude to`,
      );
    }
    if (operation && operation !== "merge") refuse(`a ${operation} is in progress`);
    if (!operation && status.changed.length === 0) refuse("nothing has changed");

    const input = nulTerminated([".", ...status.nested.map((path) => `:(literal,exclude)${path}`)]);
    await git.run(["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"], { input, slow: true });
    await git.run(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { input: message, slow: true });
    return { commit: await git.line(["rev-parse", "HEAD"]) };
  });
}

/** Always to a branch of the same name, whatever the branch tracks. Never forced. */
export function push({ worktrees }: Dependencies, id: string): Promise<Pushed> {
  return worktrees.act(id, "being pushed", async ({ git, tracker, worktree, reading: { base } }) => {
    const { refs } = tracker.state;
    const local = refs.local(worktree.branch);
    const remote = (local && refs.counterpart(local)?.remote) ?? refs.defaultRemote;
    if (!local || !remote) {
      const reason = local ? "the repository has no remote" : "it is on no branch";
      throw new Refusal("conflict", `Cannot push ${labelOf(worktree)}: ${reason}`);
    }
    const ref = `refs/heads/${local.name}`;
    await git.run(["push", "--quiet", "--set-upstream", "--", remote, `${ref}:${ref}`], { slow: true });

    // As written first, since `insteadOf` may lead to a mirror; then as expanded, since it may be a shorthand.
    const urls = [
      await git.ask(["config", `remote.${remote}.url`]),
      await git.ask(["remote", "get-url", "--", remote]),
    ];
    const pages = urls.map((url) => url && base.target && pullRequestUrl(url, local.name, base.target));
    return { remote, pullRequestUrl: pages.find(Boolean) ?? null };
  });
}

export async function fetchAll({ repos }: Dependencies, repoId: string): Promise<void> {
  const tracker = await repos.current(repoId);
  const { name, remote } = tracker.repo;
  if (!remote) throw new Refusal("conflict", `Cannot fetch "${name}": it has no remote`);
  await tracker.git.run(["fetch", "--quiet", "--all"], { slow: true }).finally(() => tracker.refresh());
}
