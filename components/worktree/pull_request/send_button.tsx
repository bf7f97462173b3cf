// The one tap that hands a failed CI run, or the reviewers' comments, to the agent.

import type { VNode } from "preact";
import type { FeedbackKind } from "../../../protocol/pull_requests.ts";
import { useApi } from "../../client/live.ts";
import { navigate } from "../../shell/navigate.ts";
import { Button, type ButtonProps } from "../../ui/button.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";

export function SendButton(
  { worktreeId, kind, ...props }: ButtonProps & { worktreeId: string; kind: FeedbackKind },
): VNode {
  const api = useApi();
  const send = useAction(() =>
    api.pullRequests.send(worktreeId, kind).then(({ sessionId, queued }) => {
      const open = { label: "Open", run: () => navigate(`/sessions/${sessionId}`) };
      toast(queued ? "Queued for Claude" : "Sent to Claude", open);
    }, toastError)
  );
  return <Button {...props} busy={send.busy} onClick={() => send.run()} />;
}
