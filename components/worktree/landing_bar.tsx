// The steps from work to landed: commit, update, push, land, remove. The likely next one stands out.

import { ArrowDownToLine, ExternalLink, GitCommitHorizontal, GitMerge, Trash2, Upload, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Changes, Pushed } from "../../protocol/changes.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useApi, useLive } from "../client/live.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, type ButtonProps, IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { useKeys } from "../ui/use_keys.ts";
import { CommitForm, LandForm } from "./landing_forms.tsx";
import { useRemoval } from "./removal.tsx";

interface Props {
  worktree: Worktree;
  changes?: Changes;
  /** Shown before the buttons. */
  children: ComponentChildren;
}

export function LandingBar({ worktree, changes, children }: Props): VNode {
  const api = useApi();
  const { id, changedFiles, ahead, behind, landed, main } = worktree;
  const remote = useLive().repo(worktree.repoId)?.remote;
  const [form, setForm] = useState<"commit" | "land" | null>(null);
  const [outcome, setOutcome] = useState<{ error: string } | Pushed | null>(null);
  const removal = useRemoval(worktree);

  async function attempt(work: () => Promise<void>): Promise<void> {
    setOutcome(null);
    await work().catch(({ message }: Error) => setOutcome({ error: message }));
  }
  const update = useAction(() =>
    attempt(async () => {
      const { changed, from } = await api.worktrees.update(id);
      toast(changed ? `Updated from ${from}` : `Already up to date with ${from}`);
    })
  );
  const push = useAction(() => attempt(async () => setOutcome(await api.worktrees.push(id))));

  const hasCommits = ahead > 0 && !landed;
  const isDone = landed && changedFiles === 0 && !main;
  const close = (): void => setForm(null);
  // What went wrong before a commit or a landing says nothing about afterwards.
  useEffect(() => void (form && setOutcome(null)), [form]);
  const canLand = hasCommits && changedFiles === 0 && Boolean(changes?.target);
  const conflictsWithBase = worktree.conflicts.some(({ worktreeId }) => !worktreeId);
  // One button takes every step in turn, so that the focus stays on it. It stays while its form is at work, when the
  // worktree may be seen halfway between two steps.
  const next: ButtonProps | false = changedFiles > 0 || form === "commit"
    ? { children: "Commit", variant: "primary", icon: GitCommitHorizontal, onClick: () => setForm("commit") }
    : canLand || form === "land"
    ? {
      children: "Land",
      variant: conflictsWithBase ? "secondary" : "primary",
      icon: GitMerge,
      onClick: () => setForm("land"),
    }
    : isDone && { children: "Remove worktree", icon: Trash2, busy: removal.busy, onClick: removal.run };
  useKeys({ l: changedFiles > 0 || canLand ? () => setForm(canLand ? "land" : "commit") : undefined });
  return (
    <div class="flex flex-col gap-2 border-b px-3 py-2">
      <div class="flex flex-wrap items-center gap-x-2 gap-y-1">
        {children}
        {landed && <Badge tone="accent" icon={GitMerge}>Landed</Badge>}
        <div class="ml-auto flex gap-1.5 empty:hidden @max-xl:w-full @max-xl:*:flex-1 @max-sm:*:px-2 @max-sm:[&_svg:not(.animate-spin)]:hidden">
          {!isDone && (behind > 0 || remote) && (
            <Button
              icon={ArrowDownToLine}
              busy={update.busy}
              onClick={update.run}
              title={`Merge in the latest ${worktree.base}`}
            >
              Update
            </Button>
          )}
          {hasCommits && remote && worktree.branch && (
            <Button icon={Upload} busy={push.busy} onClick={push.run}>Push</Button>
          )}
          {next && <Button {...next} />}
        </div>
      </div>
      {outcome && (
        <div class="flex items-start gap-1">
          <div class="max-h-48 min-w-0 flex-1 overflow-y-auto" tabIndex={0}>
            {"error" in outcome ? <Notice>{outcome.error}</Notice> : <PushedNotice {...outcome} />}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={() => setOutcome(null)} />
        </div>
      )}
      {form === "commit" && <CommitForm worktree={worktree} onClose={close} />}
      {form === "land" && changes && <LandForm worktree={worktree} changes={changes} onClose={close} />}
      {removal.dialog}
    </div>
  );
}

function PushedNotice({ remote, pullRequestUrl }: Pushed): VNode {
  return (
    <Notice tone="accent">
      Pushed to {remote}. {pullRequestUrl && (
        <a
          href={pullRequestUrl}
          target="_blank"
          rel="noreferrer"
          class="inline-flex items-center gap-1 font-medium underline"
        >
          Open a pull request <ExternalLink size={14} />
        </a>
      )}
    </Notice>
  );
}
