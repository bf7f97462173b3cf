// How a pull request stands, in a few words: its state, its checks and its review.

import {
  CircleCheck,
  CircleX,
  Clock,
  Eye,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  type LucideIcon,
  MessageSquareWarning,
  TriangleAlert,
} from "lucide-preact";
import type { VNode } from "preact";
import type { FeedbackKind, PullRequest } from "../../../protocol/pull_requests.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { count } from "../../ui/words.ts";

type Look = [words: string, tone: Tone, icon: LucideIcon];

const STATES: Record<PullRequest["state"] | "draft", Look> = {
  open: ["open", "neutral", GitPullRequest],
  draft: ["draft", "neutral", GitPullRequestDraft],
  merged: ["merged", "accent", GitMerge],
  closed: ["closed", "neutral", GitPullRequestClosed],
};
const CHECKS: Record<NonNullable<PullRequest["checks"]>, Look> = {
  pending: ["CI running", "neutral", Clock],
  passed: ["CI passed", "accent", CircleCheck],
  failed: ["CI failed", "danger", CircleX],
};
const REVIEWS: Record<NonNullable<PullRequest["review"]>, Look> = {
  approved: ["Approved", "accent", CircleCheck],
  changes_requested: ["Changes requested", "danger", MessageSquareWarning],
  required: ["Review required", "neutral", Eye],
};
const CONFLICTING: Look = ["Conflicts on GitHub", "danger", TriangleAlert];
const AUTO_MERGE: Look = ["Auto-merge on", "neutral", GitMerge];

export function PullRequestBadges({ pullRequest }: { pullRequest: PullRequest | null }): VNode | null {
  if (!pullRequest) return null;
  const { number, state, draft, checks, review, conflicting, autoMerge, problem } = pullRequest;
  const [word, tone, icon] = STATES[state === "open" && draft ? "draft" : state];
  const looks = state === "open"
    ? [
      checks && CHECKS[checks],
      review && REVIEWS[review],
      conflicting && CONFLICTING,
      autoMerge === "on" && AUTO_MERGE,
    ]
    : [];
  return (
    <>
      <Badge tone={tone} icon={icon} title={problem}>#{number} {word}{problem && ", as last seen"}</Badge>
      {looks.map((look) => look && <Badge key={look[0]} tone={look[1]} icon={look[2]}>{look[0]}</Badge>)}
    </>
  );
}

/** On a card in Needs you. */
export function FeedbackBadge(
  { pullRequest, kind }: { pullRequest: PullRequest | null; kind: FeedbackKind },
): VNode | null {
  if (!pullRequest) return null;
  const { number, feedback } = pullRequest;
  if (kind === "ci") return <Badge tone="danger" icon={CircleX}>CI failed on #{number}</Badge>;
  const comments = count(feedback.filter((it) => it.kind === kind).length, "comment");
  return <Badge tone="attention" icon={MessageSquareWarning}>{comments} on #{number}</Badge>;
}
