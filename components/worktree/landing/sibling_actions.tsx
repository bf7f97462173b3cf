// What can be done about a sibling that this task conflicts with.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useDeliveryToast } from "../use_delivery_toast.ts";
import { useAgentName } from "../../client/use_agents.ts";
import type { Changes } from "../../../protocol/changes.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { LandForm } from "./land_form.tsx";

interface Props {
  worktree: Worktree;
  sibling: Worktree;
  changes?: Changes;
}

export function SiblingActions({ worktree, sibling, changes }: Props): VNode {
  const api = useApi();
  const [isLanding, setLanding] = useState(false);
  const agent = useAgentName(worktree.id);
  const toastDelivery = useDeliveryToast(worktree.id);
  const tell = useAction(() => api.landings.tellAboutSibling(worktree.id, sibling.id).then(toastDelivery, toastError));
  const canWait = changes?.target && !sibling.main && !worktree.landing;
  return (
    <div class="flex gap-1.5">
      <Button busy={tell.busy} title={`Send ${agent} what the other task changed`} onClick={tell.run}>
        Tell {agent}
      </Button>
      {canWait && <Button onClick={() => setLanding(true)}>Land after it</Button>}
      {isLanding && changes && (
        <LandForm
          {...{ worktree, changes }}
          after={sibling}
          onClose={() => setLanding(false)}
        />
      )}
    </div>
  );
}
