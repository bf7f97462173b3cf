// The settings that a repository's files suggest, shown in full for the user to accept.

import { Check } from "lucide-preact";
import type { VNode } from "preact";
import type { Proposal } from "../../../protocol/proposal.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Repo } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { CodeBlock } from "../../ui/text/code.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { offerProposal } from "./adding.ts";
import { SETUP_OPTIONS } from "./setup_fields.tsx";

const TEXTS = [
  ["setup", "Setup", "in each new worktree"],
  ["check", "Check", "tests a task's work"],
  ["run", "Run", "starts the application"],
  ["copyFiles", "Ignored files to copy", "into each new worktree"],
] as const;

interface Props {
  repo: Repo;
  proposal: Proposal;
  onAccepted?(): void;
  onClose(): void;
}

export function ProposalDialog({ repo, proposal: { settings, notes }, onAccepted, onClose }: Props): VNode {
  const api = useApi();
  const accept = useAction(async () => {
    await api.repos.acceptProposal(repo.id, settings);
    onClose();
    onAccepted?.();
    toast("Settings saved");
  });
  const options = SETUP_OPTIONS.filter(([name]) => settings[name]);
  return (
    <Modal title={`Proposed settings for ${repo.name}`} onClose={onClose}>
      <p class="text-sm text-muted">
        These follow from the repository's files. Nothing runs until you accept, and you can change them on its page.
      </p>
      {TEXTS.map(([name, label, hint]) =>
        settings[name] && (
          <div key={name} class="flex flex-col gap-1">
            <p class="text-xs font-medium">
              {label} <span class="font-normal text-muted">· {hint}</span>
            </p>
            <CodeBlock text={makeVisible(settings[name])} wrap />
          </div>
        )
      )}
      {options.map(([name, label]) => (
        <p key={name} class="flex gap-2 text-sm">
          <Check size={16} class="mt-0.5 text-accent" /> {label}
        </p>
      ))}
      <Notice tone="neutral">{notes.join("\n")}</Notice>
      <Notice>{accept.error}</Notice>
      <Actions>
        <Button onClick={onClose}>Not now</Button>
        <Button variant="primary" busy={accept.busy} onClick={accept.run}>Accept</Button>
      </Actions>
    </Modal>
  );
}

export function ProposeButton({ repo, onAccepted }: Pick<Props, "repo" | "onAccepted">): VNode {
  const api = useApi();
  const propose = useAction(() =>
    api.repos.proposal(repo.id).then((proposal) => {
      if (offerProposal(repo, proposal, onAccepted)) return;
      toast(["Found nothing more to propose.", ...proposal.notes].join(" "));
    }, toastError)
  );
  return <Button busy={propose.busy} onClick={propose.run}>Propose from its files</Button>;
}
