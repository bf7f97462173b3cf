// The commands in a repository's own config file, shown in full for the user to allow.

import type { ComponentChildren, VNode } from "preact";
import { makeVisible } from "../../../protocol/visible.ts";
import { HOOK_NAMES, type Hooks } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { CodeBlock } from "../../ui/text/code.tsx";
import { Button } from "../../ui/button.tsx";
import { Code } from "../../ui/layout.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";

interface Props {
  repoId: string;
  hooks: Hooks;
  /** Also when the approval was refused, since the file has then changed. */
  onAnswered(): void;
  /** More buttons. */
  children?: ComponentChildren;
}

export function HookApproval({ repoId, hooks, onAnswered, children }: Props): VNode {
  const api = useApi();
  const approve = useAction(() => api.repos.approve(repoId, hooks).finally(onAnswered));
  return (
    <>
      <p class="text-sm text-muted">
        <Code>.arboretum.jsonc</Code>{" "}
        asks to run these commands as you, in each worktree. If their text changes, you are asked again.
      </p>
      <HookScripts hooks={hooks} />
      <Notice>{approve.error}</Notice>
      <Actions>
        {children}
        <Button variant="primary" busy={approve.busy} onClick={approve.run}>Approve</Button>
      </Actions>
    </>
  );
}

export function HookScripts({ hooks }: { hooks: Hooks }): VNode {
  return (
    <>
      {HOOK_NAMES.map((name) =>
        hooks[name] && (
          <div key={name} class="flex flex-col gap-1">
            <p class="text-xs font-medium capitalize">{name}</p>
            <CodeBlock text={makeVisible(hooks[name])} wrap />
          </div>
        )
      )}
    </>
  );
}
