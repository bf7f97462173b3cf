// What Arboretum asks GitHub to change. Each answers with the pull request as it then stands.

import type { MergeMethod } from "../../protocol/pull_requests.ts";
import type { Gh } from "./gh.ts";
import type { Project } from "./projects.ts";
import { STATUS_FRAGMENT, type StatusNode } from "./status.ts";

export interface Creation {
  repositoryId: string;
  baseRefName: string;
  headRefName: string;
  title: string;
  body: string;
  draft: boolean;
}

export function createPullRequest(gh: Gh, project: Project, input: Creation): Promise<StatusNode> {
  return mutate(gh, project, "open the pull request", "createPullRequest", input);
}

/** GitHub refuses if the head is no longer that of `node`. */
export function mergePullRequest(
  gh: Gh,
  project: Project,
  node: StatusNode,
  { method, auto }: { method: MergeMethod; auto: boolean },
): Promise<StatusNode> {
  const input = { pullRequestId: node.id, expectedHeadOid: node.headRefOid, mergeMethod: method.toUpperCase() };
  return auto
    ? mutate(gh, project, `turn on auto-merge for #${node.number}`, "enablePullRequestAutoMerge", input)
    : mutate(gh, project, `merge #${node.number}`, "mergePullRequest", input);
}

export function disableAutoMerge(gh: Gh, project: Project, { id, number }: StatusNode): Promise<StatusNode> {
  return mutate(gh, project, `turn off auto-merge for #${number}`, "disablePullRequestAutoMerge", {
    pullRequestId: id,
  });
}

export function markReady(gh: Gh, project: Project, { id, number }: StatusNode): Promise<StatusNode> {
  return mutate(gh, project, `mark #${number} as ready`, "markPullRequestReadyForReview", { pullRequestId: id });
}

async function mutate(gh: Gh, { host }: Project, action: string, field: string, input: object): Promise<StatusNode> {
  const name = field[0]!.toUpperCase() + field.slice(1);
  const data = await gh.graphql<Record<string, { pullRequest: StatusNode }>>(
    host,
    action,
    `mutation ${name}($input: ${name}Input!) { ${field}(input: $input) { pullRequest { ...Status } } } ${STATUS_FRAGMENT}`,
    { input },
  );
  return data[field]!.pullRequest;
}
