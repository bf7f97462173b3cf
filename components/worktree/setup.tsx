// A worktree's setup while it is unfinished: the approval that it needs, its output, and a retry.

import { CircleX, LoaderCircle, ShieldQuestionMark, Wrench } from "lucide-preact";
import type { VNode } from "preact";
import { useAgentName } from "../client/use_agents.ts";
import type { SetupReport, Worktree } from "../../protocol/worktrees.ts";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Button } from "../ui/button.tsx";
import { Actions } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { useAction } from "../ui/use_action.ts";
import { HookApproval } from "./repos/hook_approval.tsx";
import { ScriptOutput } from "./script_output.tsx";
import { type PanelHeading, ScriptPanel } from "./script_panel.tsx";
import { variantFor } from "./suggested_step.ts";

type State = Exclude<Worktree["setup"], "untrusted" | null>;
type SetupRequest = "retrySetup" | "skipSetup" | "stopSetup" | "sendSetupFailure";

const HEADINGS: Record<State, PanelHeading> = {
  unapproved: { title: "Setup needs your approval", icon: ShieldQuestionMark, iconClass: "text-attention" },
  running: { title: "Setting up", icon: LoaderCircle, iconClass: "animate-spin text-accent" },
  failed: { title: "Setup failed", icon: CircleX, iconClass: "text-danger" },
  offered: { title: "Run setup again?", icon: Wrench, iconClass: "text-muted" },
};

export function Setup(
  { worktree, state, initial }: { worktree: Worktree; state: State; initial?: SetupReport },
): VNode {
  const { id, repoId } = worktree;
  const api = useApi();
  const agent = useAgentName(id);
  const { data: report, reload } = useResource((api) => api.worktrees.setupReport(id), {
    key: id,
    topic: `setup:${id}`,
    initial,
  });
  // One action, so that only the last button's error shows.
  const action = useAction((request: SetupRequest) => api.worktrees[request](id));
  const button = (request: SetupRequest, label: string, variant?: "primary" | "secondary"): VNode => (
    <Button
      variant={variant}
      disabled={action.busy}
      onClick={() => action.run(request)}
    >
      {label}
    </Button>
  );

  const { waitingPrompt = null, styledOutput = "", unapproved, error } = report ?? {};
  const skip = button("skipSetup", waitingPrompt === null ? "Skip setup" : "Start without setup");
  return (
    <ScriptPanel label="Setup" {...HEADINGS[state]} hint={report && hintOf(report, agent)}>
      {(state === "running" || state === "failed") && <ScriptOutput label="Setup output" styled={styledOutput} />}
      <Notice>{action.error ?? error}</Notice>
      {unapproved
        ? <HookApproval repoId={repoId} hooks={unapproved} onAnswered={reload}>{skip}</HookApproval>
        : (
          <Actions>
            {state === "running" ? button("stopSetup", "Stop") : (
              <>
                {state === "failed" && (
                  <div class="grid max-sm:basis-full!">{button("sendSetupFailure", `Ask ${agent} to fix`)}</div>
                )}
                {skip}
                {button("retrySetup", state === "offered" ? "Run setup" : "Retry", variantFor(worktree, "setup"))}
              </>
            )}
          </Actions>
        )}
    </ScriptPanel>
  );
}

function hintOf(
  { state, lockFiles, handedOver, dependenciesDeleted, heldSessionId, waitingPrompt }: SetupReport,
  agent: string,
): string | false {
  if (dependenciesDeleted) return "Its dependencies were deleted to free disk space.";
  if (lockFiles) return `An update changed ${lockFiles.join(", ")}, so what setup installed may be out of date.`;
  if (handedOver) return `Setup failed, and ${agent} was asked to fix it. Run it again to see that it works.`;
  if (state === "offered") {
    return "Removing this worktree may have undone its setup, such as a database or a running server.";
  }
  if (heldSessionId) return `${agent} has its task and can read. Its edits and commands wait for setup to succeed.`;
  return waitingPrompt !== null &&
    `${agent} starts when setup has succeeded${waitingPrompt ? `, with: “${waitingPrompt}”` : "."}`;
}
