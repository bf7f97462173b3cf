// Landing from a card. The form is not the card's child, so it outlives a card that another device marks as read.

import type { VNode } from "preact";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import type { WorkSummary } from "../../../protocol/work_summary.ts";
import { useLive } from "../../client/live.ts";
import { useModule } from "../../ui/text/use_module.ts";

const loadForms = (): Promise<typeof import("../../worktree/landing/land_form.tsx")> =>
  import("../../worktree/landing/land_form.tsx");

export interface ShownWork {
  session: SessionSummary;
  work: WorkSummary;
}

interface Props extends ShownWork {
  onJoined(): void;
  onClose(): void;
}

export function CardLanding({ session, work, onJoined, onClose }: Props): VNode | null {
  const worktree = useLive().worktree(session.worktreeId);
  const LandForm = useModule(loadForms)?.LandForm;
  if (!LandForm || !worktree) return null;
  return <LandForm worktree={worktree} changes={work} onJoined={onJoined} onClose={onClose} />;
}
