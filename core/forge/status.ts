// What Arboretum asks GitHub about a pull request, and how it reads the answer.

import type { Feedback, PullRequest } from "../../protocol/pull_requests.ts";

const EXCERPT_CHARS = 200;

export interface Nodes<T> {
  nodes: (T | null)[] | null;
}

export interface Remark {
  id: string;
  body: string;
  url: string;
  /** Null for a deleted account. */
  author: { login: string } | null;
}

export interface ReviewNode extends Remark {
  state: string;
  viewerDidAuthor: boolean;
}

export interface StatusNode {
  id: string;
  number: number;
  url: string;
  title: string;
  state: "OPEN" | "MERGED" | "CLOSED";
  isDraft: boolean;
  headRefOid: string;
  baseRefName: string;
  isCrossRepository: boolean;
  headRepositoryOwner: { login: string } | null;
  mergeable: string;
  mergeCommit: { oid: string } | null;
  autoMergeRequest: object | null;
  reviewDecision: string | null;
  commits: Nodes<
    { commit: { statusCheckRollup: { state: string; contexts: Nodes<CheckRunNode | CommitStatusNode> } | null } }
  >;
  reviews: Nodes<ReviewNode> | null;
  reviewThreads: Nodes<{ isResolved: boolean; comments: Nodes<ReviewNode> }>;
}

interface CheckRunNode {
  id: string;
  databaseId: number | null;
  name: string;
  conclusion: string | null;
  title: string | null;
  summary: string | null;
  detailsUrl: string | null;
}

interface CommitStatusNode {
  id: string;
  context: string;
  state: string;
  description: string | null;
  targetUrl: string | null;
}

export interface FailedCheck {
  id: string;
  name: string;
  title: string;
  summary: string;
  url: string | null;
  /** Its id as a job of GitHub Actions, if it may be one. */
  job?: string;
}

export const REVIEW_FIELDS = "id body url state viewerDidAuthor author { login }";

export const STATUS_FRAGMENT = `
  fragment Status on PullRequest {
    id number url title state isDraft headRefOid baseRefName isCrossRepository mergeable reviewDecision
    headRepositoryOwner { login }
    mergeCommit { oid }
    autoMergeRequest { mergeMethod }
    commits(last: 1) { nodes { commit { statusCheckRollup { state contexts(first: 100) { nodes {
      ... on CheckRun { id databaseId name conclusion title summary detailsUrl }
      ... on StatusContext { id context state description targetUrl }
    } } } } } }
    reviews(last: 50) { nodes { ${REVIEW_FIELDS} } }
    reviewThreads(last: 100) { nodes { isResolved comments(last: 1) { nodes { ${REVIEW_FIELDS} } } } }
  }`;

const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;
const CHECKS: Record<string, PullRequest["checks"]> = {
  SUCCESS: "passed",
  FAILURE: "failed",
  ERROR: "failed",
  PENDING: "pending",
  EXPECTED: "pending",
};
const REVIEWS: Record<string, PullRequest["review"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes_requested",
  REVIEW_REQUIRED: "required",
};
const FAILED = /^(FAILURE|ERROR|TIMED_OUT|CANCELLED|STARTUP_FAILURE|ACTION_REQUIRED)$/;

export function nodesOf<T>(connection: Nodes<T> | null | undefined): T[] {
  return connection?.nodes?.filter((node) => node !== null) ?? [];
}

export function authorOf({ author }: Pick<Remark, "author">): string {
  return author?.login ?? "ghost";
}

export function forkOf(node: Pick<StatusNode, "isCrossRepository" | "headRepositoryOwner">): string | null {
  return node.isCrossRepository ? authorOf({ author: node.headRepositoryOwner }) : null;
}

/** With all of its feedback, whether or not the user has dealt with it. */
export function readStatus(node: StatusNode): PullRequest {
  const isOpen = node.state === "OPEN";
  const threads = nodesOf(node.reviewThreads).filter(({ isResolved }) => !isResolved);
  const remarks = [...standingReviews(node), ...threads.flatMap(({ comments }) => nodesOf(comments).slice(-1))];
  const feedback = [
    ...failedChecks(node).map(({ id, name, title, url }): Feedback => ({
      id,
      kind: "ci",
      from: name,
      text: title,
      url,
    })),
    ...remarks.filter((it) => !it.viewerDidAuthor).map((it): Feedback => (
      { id: it.id, kind: "review", from: authorOf(it), text: it.body, url: it.url }
    )),
  ];
  return {
    number: node.number,
    url: webUrl(node.url) ?? "",
    title: node.title,
    state: STATES[node.state],
    draft: node.isDraft,
    checks: checksOf(node),
    review: REVIEWS[node.reviewDecision ?? ""] ?? null,
    head: node.headRefOid,
    base: node.baseRefName,
    fork: forkOf(node),
    conflicting: isOpen && node.mergeable === "CONFLICTING",
    autoMerge: isOpen && node.autoMergeRequest ? "on" : null,
    unresolved: threads.length,
    feedback: isOpen ? feedback.map((it) => ({ ...it, text: excerpt(it.text), url: webUrl(it.url) })) : [],
  };
}

/** Each has a new id when it runs again, and on each commit. */
export function failedChecks(node: StatusNode): FailedCheck[] {
  if (checksOf(node) !== "failed") return [];
  const failed = nodesOf(nodesOf(node.commits)[0]?.commit.statusCheckRollup?.contexts).flatMap((it): FailedCheck[] => {
    const id = `${node.headRefOid.slice(0, 12)}/${it.id}`;
    if ("context" in it) {
      const check = { id, name: it.context, title: it.description ?? "", summary: "", url: it.targetUrl };
      return FAILED.test(it.state) ? [check] : [];
    }
    const job = /\/actions\/runs\/\d+\/job\/(\d+)/.exec(it.detailsUrl ?? "")?.[1] ?? it.databaseId?.toString();
    const check = { id, name: it.name, title: it.title ?? "", summary: it.summary ?? "", url: it.detailsUrl, job };
    return FAILED.test(it.conclusion ?? "") ? [check] : [];
  });
  // The one that failed is beyond the first hundred.
  const unlisted = { id: node.headRefOid, name: "A check", title: "", summary: "", url: `${node.url}/checks` };
  return failed.length > 0 ? failed : [unlisted];
}

/** The reviews that ask for something, and whose authors have not approved since. */
export function standingReviews({ reviews }: Pick<StatusNode, "reviews">): ReviewNode[] {
  const all = nodesOf(reviews);
  return all.filter((review, index) =>
    (review.state === "CHANGES_REQUESTED" || (review.state === "COMMENTED" && review.body.trim() !== "")) &&
    !all.slice(index).some((later) => later.state === "APPROVED" && authorOf(later) === authorOf(review))
  );
}

function checksOf({ commits }: StatusNode): PullRequest["checks"] {
  return CHECKS[nodesOf(commits)[0]?.commit.statusCheckRollup?.state ?? ""] ?? null;
}

function excerpt(text: string): string {
  return text.replace(/\s+/g, " ").trim().slice(0, EXCERPT_CHARS).toWellFormed();
}

/** Whoever reports a check chooses its address, and a page makes it a link. */
function webUrl(url: string | null): string | null {
  return url && /^https?:\/\//.test(url) ? url : null;
}
