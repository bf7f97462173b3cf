// Landing from a card. The form is not the card's child, so it outlives a card that another device marks as read.

import type { VNode } from "preact";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import type { WorkSummary } from "../../../protocol/work_summary.ts";
import { useApi, useLive } from "../../client/live.ts";
import { toastError } from "../../ui/toast.tsx";
import { useModule } from "../../ui/text/use_module.ts";

const loadForms = (): Promise<typeof import("../../worktree/landing_forms.tsx")> =>
  import("../../worktree/landing_forms.tsx");

export interface ShownWork {
  session: SessionSummary;
  work: WorkSummary;
}

interface Props extends ShownWork {
  onLanded(): void;
  onClose(warning?: string): void;
}

export function CardLanding({ session, work, onLanded, onClose }: Props): VNode | null {
  const api = useApi();
  const worktree = useLive().worktree(session.worktreeId);
  const LandForm = useModule(loadForms)?.LandForm;
  function finish(): void {
    api.sessions.markRead(session.id).catch(toastError);
    onLanded();
  }
  if (!LandForm || !worktree) return null;
  return <LandForm worktree={worktree} changes={work} onLanded={finish} onClose={onClose} />;
}
