// Handing a failed CI run, or the reviewers' comments, to the agent. Only the user's request does that.

import type { Delivery } from "../../protocol/changes.ts";
import type { FeedbackKind } from "../../protocol/pull_requests.ts";
import { refuse } from "../worktrees/refuse.ts";
import type { ForgeServices } from "./dependencies.ts";
import type { Gh } from "./gh.ts";
import type { Project } from "./projects.ts";
import { withQuotes } from "./quoting.ts";
import {
  authorOf,
  failedChecks,
  type Nodes,
  nodesOf,
  REVIEW_FIELDS,
  type ReviewNode,
  standingReviews,
  type StatusNode,
} from "./status.ts";

const MAX_LOGS = 4;
const MAX_LOG_CHARS = 10_000;
const MAX_SUMMARY_CHARS = 2000;
const MAX_COMMENT_CHARS = 6000;

interface ThreadNode {
  isResolved: boolean;
  isOutdated: boolean;
  path: string;
  line: number | null;
  comments: Nodes<ReviewNode>;
}

export function handOver(services: ForgeServices, id: string, kind: FeedbackKind): Promise<Delivery> {
  const { pullRequests, worktreeSessions } = services;
  return pullRequests.withCurrent(id, async ({ project, status }, node) => {
    const prompt = await (kind === "ci" ? checksPrompt : reviewsPrompt)(pullRequests.gh, project, node);
    const delivery = await worktreeSessions.tell(id, prompt);
    await pullRequests.markHandled(id, status.feedback.filter((it) => it.kind === kind).map((it) => it.id));
    return delivery;
  });
}

async function checksPrompt(gh: Gh, { host, owner, name }: Project, node: StatusNode): Promise<string> {
  const failed = failedChecks(node);
  if (failed.length === 0) refuse("send the failed checks", `#${node.number} has none now`, "nothing_to_send");
  const withLogs = failed.filter(({ job }) => job).slice(0, MAX_LOGS);
  const quotes = await Promise.all(failed.map(async (check) => {
    const path = `repos/${owner}/${name}/actions/jobs/${check.job}/logs`;
    // Logs are on another host, which a firewall may block.
    const log = withLogs.includes(check) && await gh.text(host, path).catch(() => undefined);
    const summary = check.summary.slice(0, MAX_SUMMARY_CHARS);
    const parts = [`Check: ${check.name}`, check.url, check.title, summary, log ? endOfLog(log) : "(No log was read.)"];
    return parts.filter(Boolean).join("\n");
  }));
  const commit = node.headRefOid.slice(0, 12);
  return withQuotes(
    `CI failed on pull request #${node.number}, at commit ${commit}. Find the cause and fix it.`,
    quotes,
  );
}

/** A job goes on to clean up after its last error, which says nothing about the failure. */
function endOfLog(log: string): string {
  const lines = log.replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, "").split(/\r?\n/);
  const lastError = lines.findLastIndex((line) => line.startsWith("##[error]"));
  const text = lines.slice(0, lastError < 0 ? undefined : lastError + 1).join("\n").trim();
  return text.length > MAX_LOG_CHARS ? `(The start of the log is left out.)\n${text.slice(-MAX_LOG_CHARS)}` : text;
}

async function reviewsPrompt(gh: Gh, { host, owner, name }: Project, node: StatusNode): Promise<string> {
  const { number } = node;
  const action = "send the review comments";
  const { repository } = await gh.graphql<{ repository: { pullRequest: { reviewThreads: Nodes<ThreadNode> } } }>(
    host,
    action,
    `query Threads($owner: String!, $name: String!, $number: Int!) {
      repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(last: 100) { nodes {
        isResolved isOutdated path line comments(first: 100) { nodes { ${REVIEW_FIELDS} } }
      } } } }
    }`,
    { owner, name, number },
  );
  const said = (it: ReviewNode): string => `${authorOf(it)}: ${clip(it.body) || "(Asked for changes.)"}`;
  const threads = nodesOf(repository.pullRequest.reviewThreads).flatMap((thread) => {
    // A pending comment is the user's own draft.
    const comments = nodesOf(thread.comments).filter(({ state }) => state !== "PENDING");
    if (thread.isResolved || comments.length === 0) return [];
    const place = `${thread.path}${thread.line ? `:${thread.line}` : ""}`;
    return [[place + (thread.isOutdated ? " (the code has changed since)" : ""), ...comments.map(said)].join("\n")];
  });
  const quotes = [...standingReviews(node).map(said), ...threads];
  if (quotes.length === 0) refuse(action, `#${number} has no unresolved ones now`, "nothing_to_send");
  return withQuotes(`Please address the unresolved review comments on pull request #${number}.`, quotes);
}

function clip(text: string): string {
  return text.length > MAX_COMMENT_CHARS ? `${text.slice(0, MAX_COMMENT_CHARS)} (The rest is left out.)` : text.trim();
}
