// A card in Needs you that is about a task and not about one session.

import type { FunctionComponent, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { AttentionItem, AttentionKind } from "../../protocol/attention.ts";
import { worktreePlace } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useLive } from "../client/live.ts";
import { Age } from "../ui/age.tsx";
import { useModule } from "../ui/text/use_module.ts";
import { useSteady } from "../ui/use_steady.ts";
import { WaitingBadge } from "../worktree/backlog/waiting_badge.tsx";
import { CheckBadge } from "../worktree/checks/check_badge.tsx";
import { LandingBadge } from "../worktree/landing/landing_badge.tsx";
import { FeedbackBadge } from "../worktree/pull_request/badges.tsx";
import { SetupBadge } from "./worktree_facts.tsx";

type Part = FunctionComponent<{ worktree: Worktree }>;

/** A body's code is fetched when there is such a card. */
const KINDS: Partial<Record<AttentionKind, { Badge: Part; load?(): Promise<{ Body: Part }> }>> = {
  setup: { Badge: ({ worktree }) => <SetupBadge {...worktree} /> },
  backlog: {
    Badge: WaitingBadge,
    load: async () => ({ Body: (await import("../worktree/backlog/waiting_task.tsx")).WaitingTask }),
  },
  check: {
    Badge: ({ worktree }) => <CheckBadge check={worktree.check} />,
    load: async () => ({ Body: (await import("../worktree/checks/check_card.tsx")).CheckCard }),
  },
  landing: {
    Badge: ({ worktree: { landing } }) => landing && <LandingBadge landing={landing} />,
    load: async () => ({ Body: (await import("../worktree/landing/landing_card.tsx")).LandingCard }),
  },
  ci: {
    Badge: ({ worktree }) => <FeedbackBadge pullRequest={worktree.pullRequest} kind="ci" />,
    load: async () => ({ Body: (await import("../worktree/pull_request/feedback.tsx")).FailedChecks }),
  },
  review: {
    Badge: ({ worktree }) => <FeedbackBadge pullRequest={worktree.pullRequest} kind="review" />,
    load: async () => ({ Body: (await import("../worktree/pull_request/feedback.tsx")).NewComments }),
  },
};

export function TaskCard({ item: { kind, since, worktreeId } }: { item: AttentionItem }): VNode | null {
  const live = useLive();
  const worktree = live.worktree(worktreeId);
  const { Badge, load } = KINDS[kind] ?? {};
  const Body = useModule(load!, load !== undefined)?.Body;
  const card = useRef<HTMLElement>(null);
  const steady = useSteady(card);
  if (!worktree || !Badge) return null;
  const place = worktreePlace(worktree, live);
  return (
    <article
      ref={card}
      aria-label={place}
      class={`rounded-lg border bg-surface ${steady ? "" : "pointer-events-none"}`}
    >
      <a href={`/worktrees/${worktree.id}`} class="group flex min-h-11 items-center gap-2.5 px-3 py-1 text-sm">
        <span class="mr-auto truncate font-medium group-hover:underline">{place}</span>
        <Badge worktree={worktree} />
        <Age at={since} />
      </a>
      {Body && (
        <div class="flex flex-col gap-2.5 px-3 pb-2.5 [&_[role=log]]:max-h-44">
          <Body worktree={worktree} />
        </div>
      )}
    </article>
  );
}
