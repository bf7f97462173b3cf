// The button that opens a pull request, and its form. The button shows only where one can be opened.

import { GitPullRequest } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { hasLandableWork } from "../../../protocol/to_review.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { Button } from "../../ui/button.tsx";
import { useModule } from "../../ui/text/use_module.ts";

const loadForm = (): Promise<typeof import("./open_form.tsx")> => import("./open_form.tsx");

/** `version` is that of the changes on the page. */
export function useOpening(worktree: Worktree, version?: string): Record<"button" | "dialog", ComponentChildren> {
  const [isOpen, setOpen] = useState(false);
  const OpenForm = useModule(loadForm, isOpen)?.OpenForm;
  const { onGitHub, branch, base, pullRequest, landing } = worktree;
  const isPossible = onGitHub && branch && branch !== base && hasLandableWork(worktree) && !landing &&
    pullRequest?.state !== "open";
  return {
    button: !!isPossible && (
      <Button icon={GitPullRequest} class="whitespace-nowrap" onClick={() => setOpen(true)}>Pull request</Button>
    ),
    dialog: isOpen && OpenForm && (
      <OpenForm
        worktree={worktree}
        shownVersion={version}
        onClose={() => setOpen(false)}
      />
    ),
  };
}
