// Starting a task from an issue or a pull request, by its number or its link.

import type { TaskSource } from "../../protocol/pull_requests.ts";
import type { NewTask, Task } from "../../protocol/worktrees.ts";
import { clashingBranch, resolveCommit } from "../git/refs.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Tracker } from "../repos/tracker.ts";
import { findBranch } from "../worktrees/bases.ts";
import type { Creation } from "../worktrees/create.ts";
import { branchFromPrompt, firstFree } from "../worktrees/names.ts";
import { refuse } from "../worktrees/refuse.ts";
import { PATIENT_FETCH_MS, remoteOf, tryFetch } from "../worktrees/remotes.ts";
import { labelOf } from "../worktrees/worktrees.ts";
import type { ForgeServices } from "./dependencies.ts";
import { fetchHead } from "./merged.ts";
import { isSameProject, nameOf, type Project } from "./projects.ts";
import { withQuotes } from "./quoting.ts";
import { authorOf, forkOf, type Nodes, nodesOf, type Remark, STATUS_FRAGMENT, type StatusNode } from "./status.ts";

const NUMBER = /^#?(\d{1,9})$/;
const LINK = /^(?:https?:\/\/)?(?:www\.)?([^/]+)\/([^/]+)\/([^/]+)\/(?:issues|pull)\/(\d{1,9})(?:[/?#].*)?$/;
const TEXT_FIELDS = "number title url body author { login } comments(last: 20) { nodes { body author { login } } }";

type Written = Pick<Remark, "body" | "author">;

interface IssueNode extends Written {
  number: number;
  title: string;
  url: string;
  comments: Nodes<Written>;
}

type PullNode = IssueNode & StatusNode & { headRefName: string };

interface Found {
  tracker: Tracker;
  remote: string;
  project: Project;
  node: IssueNode | PullNode;
}

type Start = Pick<Creation, "branch" | "base" | "origin">;

export async function describeSource(services: ForgeServices, repoId: string, from: string): Promise<TaskSource> {
  const { node } = await findSource(services, repoId, from);
  const { number, title, url } = node;
  const kind = isPull(node) ? "pull_request" : "issue";
  return { kind, number, title, url, author: authorOf(node), fork: isPull(node) ? forkOf(node) : null };
}

export async function startTaskFrom(
  services: ForgeServices,
  from: string,
  request: NewTask,
  requestId?: string,
): Promise<Task> {
  const { tasks, worktrees, pullRequests } = services;
  const found = await findSource(services, request.repoId, from);
  const { tracker, project, node } = found;
  const [branch, base] = [request.branch?.trim(), request.base?.trim()];
  const isRepeat = requestId && worktrees.records.values().some((it) => it.requestId === requestId);
  const start: Start = isPull(node) && !isRepeat
    ? await startOfPull(services, { ...found, node }, { branch, base })
    : { branch: branch || freeBranch(tracker, `${node.number}`, node.title) };
  const prompt = promptFor(node, request.prompt?.trim());
  const { worktree, sessionId } = await tasks.start({ ...request, ...start, prompt }, requestId);

  if (isPull(node)) {
    await pullRequests.inTurn(worktree.repoId, () => pullRequests.save(worktree, project, node));
  } else {
    await worktrees.amend(worktree.id, { issue: { project, number: node.number, title: node.title } });
  }
  return { worktree: worktrees.get(worktree.id), sessionId };
}

async function findSource({ repos, pullRequests }: ForgeServices, repoId: string, from: string): Promise<Found> {
  const action = `start from "${from.trim().slice(0, 200)}"`;
  const invalid = (reason: string): never => {
    throw new Refusal("invalid", `Cannot ${action}: ${reason}`);
  };
  const [, host, owner = "", name = "", linked] = LINK.exec(from.trim()) ?? [];
  const number = Number(linked ?? NUMBER.exec(from.trim())?.[1]) ||
    invalid("give the number of an issue or a pull request, or its link");
  const tracker = await repos.current(repoId);
  const projects = [...await pullRequests.projectsOf(tracker)];
  if (projects.length === 0) refuse(action, `"${tracker.record.name}" has no remote on GitHub`, "not_github");
  const usual = remoteOf(tracker.state.refs, tracker.record.settings.defaultBranch);
  const [remote, project] = host
    ? projects.find(([, it]) => isSameProject(it, { host, owner, name })) ??
      invalid(`"${tracker.record.name}" is a clone of ${nameOf(projects[0]![1])}. Choose another repository`)
    : projects.find(([it]) => it === usual) ?? projects[0]!;

  const { repository } = await pullRequests.gh.graphql<{ repository: { issueOrPullRequest: Found["node"] | null } }>(
    project.host,
    action,
    `query Source($owner: String!, $name: String!, $number: Int!) {
      repository(owner: $owner, name: $name) { issueOrPullRequest(number: $number) {
        ... on Issue { ${TEXT_FIELDS} }
        ... on PullRequest { ${TEXT_FIELDS} headRefName ...Status }
      } }
    } ${STATUS_FRAGMENT}`,
    { owner: project.owner, name: project.name, number },
  );
  const node = repository.issueOrPullRequest ?? invalid(`${nameOf(project)} has no #${number}`);
  return { tracker, remote, project, node };
}

/** A pull request of the repository itself is worked on in its own branch. One from a fork gets a copy, on hold. */
async function startOfPull(
  { worktrees, pullRequests }: ForgeServices,
  { tracker, remote, project, node }: Found & { node: PullNode },
  chosen: Start,
): Promise<Start> {
  const { number, headRefName, headRefOid, baseRefName } = node;
  const action = `start from pull request #${number}`;
  if (node.state !== "OPEN") refuse(action, `it is ${node.state.toLowerCase()}`);
  const holder = worktrees.list().find(({ id, repoId }) => {
    const record = pullRequests.find(id);
    return repoId === tracker.record.id && record?.status.number === number && isSameProject(record.project, project);
  });
  if (holder) refuse(action, `the worktree ${labelOf(holder)} holds it already`, "branch_taken");
  const unfetched = await tryFetch(tracker, [remote], PATIENT_FETCH_MS);
  if (unfetched) refuse(action, unfetched, "git_failed");
  await tracker.refresh();
  const { git, state: { refs } } = tracker;
  const base = chosen.base || (remote === refs.defaultRemote ? baseRefName : `${remote}/${baseRefName}`);

  if (node.isCrossRepository) {
    await fetchHead(git, remote, node, PATIENT_FETCH_MS);
    if (!await resolveCommit(git, headRefOid)) refuse(action, "it has just been pushed to. Try again");
    const origin = { commit: headRefOid, isUntrusted: true };
    return { branch: chosen.branch || freeBranch(tracker, `pr-${number}`, node.title), base, origin };
  }
  if (chosen.branch && chosen.branch !== headRefName) {
    throw new Refusal("invalid", `Cannot ${action} on "${chosen.branch}": its branch is "${headRefName}"`);
  }
  const { name } = refs.remote(`${remote}/${headRefName}`) ??
    refuse(action, `this clone is not set up to fetch its branch "${headRefName}"`);
  // A local branch that is only behind catches up. Git refuses to move it in any other way.
  if (refs.local(headRefName)) {
    await git.attempt([
      "fetch",
      "--quiet",
      "--no-write-fetch-head",
      ".",
      `refs/remotes/${name}:refs/heads/${headRefName}`,
    ]);
  }
  return { branch: name, base };
}

function freeBranch({ state: { refs } }: Tracker, prefix: string, title: string): string {
  return firstFree(
    `${prefix}-${branchFromPrompt(title)}`,
    (it) => !!(clashingBranch(refs, it) ?? findBranch(refs, it)),
  );
}

function promptFor(node: Found["node"], own?: string): string {
  const request = isPull(node)
    ? `${
      own || "Review this pull request, and change nothing yet."
    }\n\nThis worktree holds pull request #${node.number}.`
    : own
    ? `${own}\n\nThis task is about issue #${node.number}.`
    : `Resolve issue #${node.number}.`;
  const comments = nodesOf(node.comments).map((it) => `${authorOf(it)}: ${it.body}`);
  return withQuotes(request, [`${node.title}\n${node.url}\n\n${authorOf(node)}: ${node.body}`, ...comments]);
}

function isPull(node: Found["node"]): node is PullNode {
  return "headRefOid" in node;
}
