// The steps from work to landed: commit, update, push, land, remove. The likely next one stands out.

import { ArrowDownToLine, GitCommitHorizontal, GitMerge, Trash2, Undo2, Upload } from "lucide-preact";
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Changes } from "../../protocol/changes.ts";
import { isInLine } from "../../protocol/landings.ts";
import { ApiError } from "../../protocol/rest.ts";
import { conflictsWithBase, hasLandableWork, isWhollyLanded } from "../../protocol/to_review.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { DaemonApi } from "../client/api.ts";
import { useApi, useLive } from "../client/live.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, type ButtonProps } from "../ui/button.tsx";
import { toast } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { useKeys } from "../ui/use_keys.ts";
import { CommitForm } from "./landing/commit_form.tsx";
import { LandForm } from "./landing/land_form.tsx";
import { useOpening } from "./pull_request/use_opening.tsx";
import { useRemoval } from "./removal.tsx";
import { type Outcome, StepOutcome } from "./step_outcome.tsx";
import { variantFor } from "./suggested_step.ts";

/** Those that need no form. */
type Step = "update" | "push" | "undo";

const STEPS: Record<Step, (api: DaemonApi, worktree: Worktree) => Promise<Outcome>> = {
  async update(api, { id }) {
    const { changed, from, warning } = await api.worktrees.update(id);
    toast(changed ? `Updated from ${from}` : `Already up to date with ${from}`);
    return { warning };
  },
  async push(api, { id }) {
    const pushed = await api.worktrees.push(id);
    return { pushed, warning: pushed.warning };
  },
  async undo(api, { id, undoableLanding }) {
    await api.worktrees.undoLanding(id);
    toast(`${undoableLanding} is as it was`);
    return {};
  },
};

interface Props {
  worktree: Worktree;
  changes?: Changes;
  /** Shown before the buttons. */
  children: ComponentChildren;
}

export function LandingBar({ worktree, changes, children }: Props): VNode {
  const api = useApi();
  const { id, changedFiles, ahead, behind, landed, main, incoming, undoableLanding } = worktree;
  const remote = useLive().repo(worktree.repoId)?.remote;
  const canExchange = remote && worktree.setup !== "untrusted";
  const [form, setForm] = useState<"commit" | "land" | null>(null);
  const [outcome, setOutcome] = useState<Outcome>({});
  const opening = useOpening(worktree, changes?.version);
  const removal = useRemoval(worktree);
  const [step, setStep] = useState<Step>();
  const action = useAction(async (next: Step) => {
    setStep(next);
    setOutcome({});
    try {
      setOutcome(await STEPS[next](api, worktree));
    } catch (error) {
      setOutcome({ canResolve: error instanceof ApiError && error.code === "merge_conflict" });
      throw error;
    }
  });
  const stepProps = (name: Step): ButtonProps => ({
    busy: action.busy && step === name,
    disabled: action.busy,
    onClick: () => action.run(name),
  });
  function dismiss(): void {
    setStep(undefined);
    setOutcome({});
  }

  const hasCommits = ahead > 0 && !landed;
  const isDone = landed && changedFiles === 0 && !main;
  function close(warning?: string): void {
    setForm(null);
    setOutcome({ warning });
  }
  // What went wrong before a commit or a landing says nothing about afterwards.
  useEffect(() => void (form && dismiss()), [form]);
  // Nor does a failed update, once an agent or the user has done that merge.
  const isUpToDate = behind === 0 && !incoming;
  useEffect(() => void (isUpToDate && step === "update" && action.error && dismiss()), [isUpToDate]);
  // One that is in the queue, has stepped aside from it, or has an open pull request has its buttons above the diff.
  const canLand = hasLandableWork(worktree) && Boolean(changes?.target) && !worktree.landing &&
    worktree.pullRequest?.state !== "open";
  const isLanding = worktree.landing !== undefined && isInLine(worktree.landing);
  const canCommit = changedFiles > 0 && !isLanding;
  const showsCommit = canCommit || form === "commit";
  const buttons = useFocusHandover(showsCommit, form === "commit");
  // One button is Land and then Remove, so that the focus stays on it.
  const next: ButtonProps | false = canLand || form === "land"
    ? {
      children: "Land",
      variant: variantFor(worktree, "land"),
      icon: GitMerge,
      onClick: () => setForm("land"),
    }
    : isLanding
    ? { children: "Landing…", icon: GitMerge, class: "text-muted!", "aria-disabled": true }
    : isDone &&
      {
        children: "Remove worktree",
        variant: variantFor(worktree, "remove"),
        icon: Trash2,
        busy: removal.busy,
        onClick: removal.run,
      };
  useKeys({ l: canCommit || canLand ? () => setForm(canLand ? "land" : "commit") : undefined });
  return (
    <div class="flex flex-col gap-2 border-b px-2 py-1.5 @2xl:px-3">
      <div class="flex flex-wrap items-center gap-x-2 gap-y-1">
        {children}
        {isWhollyLanded(worktree) && <Badge tone="accent" icon={GitMerge}>Landed</Badge>}
        <div
          ref={buttons}
          class="ml-auto flex flex-wrap gap-1.5 empty:hidden @max-xl:grow @max-xl:*:grow @max-md:*:px-2 @max-sm:[&_svg:not(.animate-spin)]:hidden @max-xl:has-[>:nth-child(4)]:[&_svg:not(.animate-spin)]:hidden"
        >
          {undoableLanding && <Button icon={Undo2} {...stepProps("undo")}>Undo landing</Button>}
          {(incoming || (!isDone && (remote ? canExchange : behind > 0))) && (
            <Button
              icon={ArrowDownToLine}
              variant={variantFor(worktree, "update")}
              title={`Merge in the latest ${worktree.base}`}
              {...stepProps("update")}
            >
              Update
            </Button>
          )}
          {hasCommits && canExchange && worktree.branch && (
            <Button icon={Upload} variant={variantFor(worktree, "push")} {...stepProps("push")}>Push</Button>
          )}
          {showsCommit && (
            <Button
              icon={GitCommitHorizontal}
              variant={variantFor(worktree, changes?.target || incoming ? "commit" : "land")}
              onClick={() => setForm("commit")}
            >
              Commit
            </Button>
          )}
          {opening.button}
          {next && <Button {...next} />}
        </div>
      </div>
      <StepOutcome
        {...outcome}
        error={step && action.error}
        canResolve={outcome.canResolve && !conflictsWithBase(worktree)}
        worktreeId={id}
        onDismiss={dismiss}
      />
      {form === "commit" && <CommitForm worktree={worktree} onClose={close} />}
      {form === "land" && changes && <LandForm worktree={worktree} changes={changes} onClose={() => close()} />}
      {opening.dialog}
      {removal.dialog}
    </div>
  );
}

/** A button that goes once its form has done its work hands the focus to the last one in the returned box. */
function useFocusHandover(isShown: boolean, isInUse: boolean): RefObject<HTMLDivElement> {
  const box = useRef<HTMLDivElement>(null);
  const wasUsed = useRef(false);
  wasUsed.current ||= isInUse;
  useEffect(() => {
    if (isShown || !wasUsed.current) return;
    wasUsed.current = false;
    if (document.activeElement === document.body) (box.current?.lastElementChild as HTMLElement | null)?.focus();
  }, [isShown]);
  return box;
}
