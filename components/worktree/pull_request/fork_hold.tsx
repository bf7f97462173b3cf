// The question that a pull request from a fork waits on.

import { ShieldAlert } from "lucide-preact";
import type { VNode } from "preact";
import { useAgentName } from "../../client/use_agents.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { useRemoval } from "../removal.tsx";
import { ScriptPanel } from "../script_panel.tsx";

export function ForkHold({ worktree }: { worktree: Worktree }): VNode {
  const api = useApi();
  const trust = useAction(() => api.pullRequests.trust(worktree.id));
  const removal = useRemoval(worktree);
  const agent = useAgentName(worktree.id);
  const owner = worktree.pullRequest?.fork;
  return (
    <ScriptPanel
      label="Code from a fork"
      title={`Do you trust this code${owner ? ` from ${owner}` : ""}?`}
      icon={ShieldAlert}
      iconClass="text-attention"
    >
      <p class="-mt-2 text-sm text-muted">
        It comes from a fork, and nothing has run. If you go on, files such as .env are copied beside it, and setup and
        {agent} run it with your rights. Read the changes first.
      </p>
      <Notice>{trust.error}</Notice>
      <Actions>
        <Button busy={removal.busy} onClick={removal.run}>Remove</Button>
        <Button variant="primary" busy={trust.busy} onClick={() => trust.run()}>Trust and start</Button>
      </Actions>
      {removal.dialog}
    </ScriptPanel>
  );
}
