// Adding a repository, and offering the settings that its files suggest.

import type { Proposal } from "../../../protocol/proposal.ts";
import type { Repo } from "../../../protocol/worktrees.ts";
import type { DaemonApi } from "../../client/api.ts";
import { openOverlay } from "../../shell/open_overlay.ts";
import { toast } from "../../ui/toast.tsx";

export async function addRepo(api: DaemonApi, path: string, onAdded?: () => void): Promise<void> {
  const repo = await api.repos.add(path);
  const proposal = await api.repos.proposal(repo.id).catch(() => undefined);
  onAdded?.();
  // The repository is added either way, and its page can propose again.
  if (!proposal || !offerProposal(repo, proposal)) toast(`Added ${repo.name}`);
}

/** Opens the dialog, and says so, if there is anything to accept. */
export function offerProposal(repo: Repo, proposal: Proposal, onAccepted?: () => void): boolean {
  const hasAny = Object.keys(proposal.settings).length > 0;
  if (hasAny) openOverlay({ name: "proposal", repo, proposal, onAccepted });
  return hasAny;
}
