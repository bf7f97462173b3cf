// Opening a pull request, or taking up the one that a branch already has.

import type { NewPullRequest, PullRequest, PullRequestDraft } from "../../protocol/pull_requests.ts";
import { commit } from "../worktrees/commit.ts";
import { refuse } from "../worktrees/refuse.ts";
import { push, remoteOf } from "../worktrees/remotes.ts";
import { refuseIfChanged, versionOf } from "../worktrees/review/changed_files.ts";
import { type Inspection, labelOf } from "../worktrees/worktrees.ts";
import type { ForgeServices } from "./dependencies.ts";
import { draftText } from "./draft.ts";
import { createPullRequest } from "./mutations.ts";
import { isSameProject, type Project } from "./projects.ts";
import { forkOf, type Nodes, nodesOf, STATUS_FRAGMENT, type StatusNode } from "./status.ts";

interface Destination {
  project: Project;
  repositoryId: string;
  baseRefName: string;
  headRefName: string;
  /** The branch has an open pull request, which is now in the worktree's row. */
  isOpen: boolean;
}

/** Also finds a pull request that was opened elsewhere, and shows it in the row. */
export function draftPullRequest(services: ForgeServices, id: string): Promise<PullRequestDraft> {
  const { worktrees, pullRequests, turns } = services;
  return pullRequests.inTurn(worktrees.get(id).repoId, async () => {
    const inspection = await worktrees.inspect(id);
    const { project, baseRefName } = await findDestination(services, inspection);
    const prompt = (await turns.list(id)).at(-1)?.prompt;
    const text = await draftText(services, inspection, project, prompt);
    return { ...text, base: baseRefName, version: versionOf(inspection.reading) };
  });
}

/** If the branch has one already, it only pushes. So a request that is repeated opens no second one. */
export function openPullRequest(services: ForgeServices, id: string, request: NewPullRequest): Promise<PullRequest> {
  const { worktrees, pullRequests } = services;
  return pullRequests.inTurn(worktrees.get(id).repoId, async () => {
    // GitHub is asked first, so that nothing is committed or pushed if gh cannot be used.
    const { project, isOpen, ...refs } = await findDestination(services, await worktrees.inspect(id));
    const { worktree, reading } = await worktrees.inspect(id);
    const action = actionOn(worktree);
    if (request.version !== undefined) refuseIfChanged(action, reading, request.version);
    if (request.commit && worktree.changedFiles > 0) await commit(services, id, request.title);
    else if (!isOpen && (reading.ahead === 0 || reading.landed)) {
      const advice = worktree.changedFiles > 0 ? ". Commit its work first" : "";
      refuse(action, `it has no commit that "${refs.baseRefName}" lacks${advice}`, "nothing_to_push");
    }
    await push(services, id);
    if (!isOpen) {
      // The prompt is in the form's draft only, since nobody would see it before it is published.
      const body = request.body ?? (await draftText(services, await worktrees.inspect(id), project)).body;
      const { title, draft = false } = request;
      const node = await createPullRequest(pullRequests.gh, project, { ...refs, title, body, draft });
      await pullRequests.save(worktree, project, node);
    }
    return pullRequests.shown(id);
  });
}

async function findDestination({ pullRequests }: ForgeServices, inspection: Inspection): Promise<Destination> {
  const { worktree, tracker, reading: { base } } = inspection;
  const action = actionOn(worktree);
  const { refs } = tracker.state;
  const branch = worktree.branch ?? refuse(action, "it is on no branch");
  const baseRefName = base.target ??
    refuse(action, base.isOwn ? "it is on its own base" : `its base "${base.name}" is not a branch`);
  const projects = await pullRequests.projectsOf(tracker);
  const projectAt = (remote: string | null): Project =>
    projects.get(remote ?? refuse(action, "the repository has no remote", "not_github")) ??
      refuse(action, `"${remote}" is not on GitHub, or gh is not signed in to its host. Push instead`, "not_github");
  const [project, source] = [projectAt(remoteOf(refs, base.name)), projectAt(refs.pushRemoteOf(branch))];
  const fork = isSameProject(project, source) ? null : source.owner;
  const current = pullRequests.find(worktree.id)?.status;
  if (current?.state === "open" && current.fork && current.fork.toLowerCase() !== fork?.toLowerCase()) {
    refuse(action, `it holds #${current.number}, which is open, from the fork of ${current.fork}`);
  }

  const { repository } = await pullRequests.gh.graphql<{ repository: { id: string; pullRequests: Nodes<StatusNode> } }>(
    project.host,
    action,
    `query Existing($owner: String!, $name: String!, $branch: String!) {
      repository(owner: $owner, name: $name) {
        id
        pullRequests(headRefName: $branch, states: [OPEN], first: 20) { nodes { ...Status } }
      }
    } ${STATUS_FRAGMENT}`,
    { owner: project.owner, name: project.name, branch },
  );
  // Anybody's fork can have a branch of the same name.
  const existing = nodesOf(repository.pullRequests).find((it) => forkOf(it)?.toLowerCase() === fork?.toLowerCase());
  // It was merged or closed since the last poll, which has to be known before another takes its place.
  if (current?.state === "open" && current.number !== existing?.number) await pullRequests.refresh(worktree.id);
  if (existing) await pullRequests.save(worktree, project, existing);
  const headRefName = fork ? `${fork}:${branch}` : branch;
  return { project, repositoryId: repository.id, baseRefName, headRefName, isOpen: !!existing };
}

function actionOn(worktree: Inspection["worktree"]): string {
  return `open a pull request for ${labelOf(worktree)}`;
}
