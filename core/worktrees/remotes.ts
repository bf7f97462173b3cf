// Exchanging commits with remotes.

import type { Pushed } from "../../protocol/changes.ts";
import { fetchRemote } from "../git/fetch.ts";
import { pullRequestUrl } from "../git/forge.ts";
import { withHooks } from "../git/hooks.ts";
import type { Refs } from "../git/refs.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Tracker } from "../repos/tracker.ts";
import type { Topics } from "../topics.ts";
import type { Dependencies } from "./dependencies.ts";
import { countOf } from "./names.ts";
import { refuse } from "./refuse.ts";
import { type Inspection, labelOf, type WorktreeHandle } from "./worktrees.ts";

/** The most that a remote which does not answer adds to starting a task, or to landing one. */
export const BRIEF_FETCH_MS = 4000;
/** For Update, whose purpose is to fetch. */
export const PATIENT_FETCH_MS = 20_000;
/** Opening a worktree's page fetches its repository no more often than this. */
const VIEWING_FETCH_INTERVAL_MS = 60_000;

/** Never fails. Returns the reason if a remote could not be fetched. */
export async function tryFetch({ git }: Tracker, remotes: (string | null)[], limitMs: number): Promise<string | null> {
  const failures = await Promise.all(
    [...new Set(remotes)].map((remote) =>
      remote &&
      fetchRemote(git, remote, limitMs).catch((error: unknown) =>
        `"${remote}" could not be fetched. ${messageOf(error)}`
      )
    ),
  );
  return failures.find(Boolean) ?? null;
}

/** Fetches the remotes of a worktree's base and of its own branch. */
export function fetchFor({ tracker, worktree }: WorktreeHandle, limitMs: number): Promise<string | null> {
  const { refs } = tracker.state;
  return tryFetch(tracker, [remoteOf(refs, worktree.base), refs.pushRemoteOf(worktree.branch)], limitMs);
}

/** The remote that a local or remote branch comes from. */
export function remoteOf(refs: Refs, name: string): string | null {
  const ref = refs.find(name);
  const named = refs.remotes.find((remote) => (ref?.upstream ?? name).startsWith(`${remote}/`));
  return ref?.remote ?? named ?? refs.defaultRemote;
}

/** So that the page of a branch that was pushed shows what others have added to it. */
export function fetchWhenViewed({ repos, worktrees }: Dependencies, topics: Topics): void {
  const fetchedAt = new Map<string, number>();
  topics.opened.on((topic) => {
    const worktree = worktrees.list().find(({ id, main }) => !main && topic === `changes:${id}`);
    if (!worktree || Date.now() - (fetchedAt.get(worktree.repoId) ?? 0) < VIEWING_FETCH_INTERVAL_MS) return;
    const tracker = repos.tracker(worktree.repoId);
    if (!tracker.state.refs.pushed(worktree.branch)) return;
    fetchedAt.set(worktree.repoId, Date.now());
    fetchFor({ tracker, worktree, git: tracker.git }, PATIENT_FETCH_MS);
  });
}

export async function fetchAll({ repos }: Dependencies, repoId: string): Promise<void> {
  const tracker = await repos.current(repoId);
  const { name, remote } = tracker.repo;
  if (!remote) refuse(`fetch "${name}"`, "it has no remote");
  await tracker.git.run(["fetch", "--quiet", "--all"], { slow: true }).finally(() => tracker.refresh());
}

/** Always to a branch of the same name, whatever the branch tracks. Never forced. */
export function push({ worktrees }: Dependencies, id: string): Promise<Pushed> {
  return worktrees.act(id, "being pushed", async (inspection) => {
    const { tracker, worktree, reading: { base } } = inspection;
    const action = `push ${labelOf(worktree)}`;
    const branch = worktree.branch ?? refuse(action, "it is on no branch");
    const remote = tracker.state.refs.pushRemoteOf(branch) ?? refuse(action, "the repository has no remote");
    const { git, warning } = await withHooks(inspection.git, tracker.record.path);
    const ref = `refs/heads/${branch}`;
    await git.run(["push", "--quiet", "--set-upstream", "--", remote, `${ref}:${ref}`], { slow: true }).catch(
      async (error: unknown) => {
        if (!/\[rejected\].*\((fetch first|non-fast-forward)\)/.test(messageOf(error))) throw error;
        const unfetched = await fetchFor(inspection, PATIENT_FETCH_MS);
        const reason = unfetched
          ? `the remote branch has moved, and ${unfetched}`
          : whyRejected(await worktrees.inspect(id));
        refuse(action, reason, "remote_ahead");
      },
    );

    // As written first, since `insteadOf` may lead to a mirror; then as expanded, since it may be a shorthand.
    const urls = [
      await git.ask(["config", `remote.${remote}.url`]),
      await git.ask(["remote", "get-url", "--", remote]),
    ];
    const pages = urls.map((url) => url && base.target && pullRequestUrl(url, branch, base.target));
    return { remote, pullRequestUrl: pages.find(Boolean) ?? null, ...warning && { warning } };
  });
}

function whyRejected({ reading: { pushed, incoming, base, behind } }: Inspection): string {
  if (!pushed) return "the remote branch has commits that this clone is not set up to fetch. Pull them in a session";
  const missing = base.isOwn ? behind : incoming;
  if (missing > 0) return `"${pushed.name}" has ${countOf(missing, "commit")} that this worktree lacks. Update first`;
  return `"${pushed.name}" has commits that were amended, rebased or dropped here. Arboretum never pushes by force. ` +
    "To replace them, run `git push --force-with-lease` in a session";
}
