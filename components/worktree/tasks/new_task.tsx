// "New task": a worktree, and Claude on it.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { NewTask as Request } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { MachineField } from "../../machines/machine_field.tsx";
import { navigate } from "../../shell/navigate.ts";
import { Key } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Field, Select, TextArea } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { submitOnCtrlEnter, submits, useAction } from "../../ui/use_action.ts";
import { useStored } from "../../ui/use_stored.ts";
import { AttemptsField } from "../backlog/attempts_field.tsx";
import { StartChoice, startFields } from "../backlog/start_choice.tsx";
import { BranchField, BranchSuggestions } from "../branch_field.tsx";
import { SourceField } from "../pull_request/source_field.tsx";
import { AddRepo } from "./add_repo.tsx";
import { startTasks } from "./start_tasks.ts";
import { SubfolderField } from "./subfolder_field.tsx";

/** By the names that every supported Claude Code takes. Blank leaves it to the user's settings. */
const MODES = { "": "Your default", default: "Ask each time", acceptEdits: "Accept edits", plan: "Plan first" };

export function NewTask({ repoId, onClose }: { repoId?: string; onClose(): void }): VNode {
  const api = useApi();
  const live = useLive();
  const [lastUsed, setLastUsed] = useStored("task.repo", "");
  const [prompt, setPrompt] = useStored("task.prompt", "");
  const [chosen, setChosen] = useState(repoId);
  const [branch, setBranch] = useState("");
  const [base, setBase] = useState("");
  const [folder, setFolder] = useState("");
  const [from, setFrom] = useState("");
  const [when, setWhen] = useState("now");
  const [otherModels, setOtherModels] = useState<string[]>([]);
  const [mode, setMode] = useState("");
  const repo = live.repo(chosen) ?? live.repo(lastUsed) ?? live.repos.value[0];
  const onGitHub = live.worktrees.value.some((it) => it.repoId === repo?.id && it.onGitHub);

  const start = useAction(async (repoId: string) => {
    const request: Request = {
      repoId,
      prompt,
      from: onGitHub ? from : undefined,
      branch: branch.trim(),
      base: base.trim() || undefined,
      folder: folder.trim() || undefined,
      permissionMode: mode || undefined,
    };
    const page = await startTasks(api, { ...request, ...startFields(when) }, otherModels);
    setLastUsed(repoId);
    setPrompt("");
    onClose();
    if (page) navigate(page);
  });
  /** These name branches and tasks of the repository before. */
  function chooseRepo(id: string): void {
    setChosen(id);
    setBase("");
    if (when !== "slot") setWhen("now");
  }
  /** It keeps to the repository's namesake there, if there is one. */
  function chooseMachine(name: string | undefined): void {
    const there = live.repos.value.filter(({ machine }) => machine === name);
    chooseRepo((there.find((it) => it.name === repo?.name) ?? there[0]!).id);
  }
  if (!repo) return <AddRepo onClose={onClose} />;

  return (
    <Modal title="New task" onClose={onClose}>
      <form
        class="flex flex-col gap-3"
        onSubmit={submits(() => start.run(repo.id))}
        onKeyDown={submitOnCtrlEnter}
      >
        <Field label="Prompt">
          <TextArea
            autofocus
            rows={4}
            placeholder="What should Claude do?"
            value={prompt}
            onInput={({ currentTarget }) => setPrompt(currentTarget.value)}
          />
        </Field>
        {onGitHub && <SourceField repoId={repo.id} value={from} onInput={setFrom} />}
        <MachineField value={repo.machine} onChange={chooseMachine} needsRepo />
        <div class="grid grid-cols-2 gap-3">
          <Field label="Repository">
            <Select value={repo.id} onChange={({ currentTarget }) => chooseRepo(currentTarget.value)}>
              {live.repos.value.filter(({ machine }) => machine === repo.machine).map(({ id, name }) => (
                <option key={id} value={id}>{name}</option>
              ))}
            </Select>
          </Field>
          <Field label="Permissions">
            <Select value={mode} onChange={({ currentTarget }) => setMode(currentTarget.value)}>
              {Object.entries(MODES).map(([name, label]) => <option key={name} value={name}>{label}</option>)}
            </Select>
          </Field>
          <BranchField label="Branch" placeholder="Automatic" value={branch} onInput={setBranch} />
          <BranchField label="Base" placeholder={repo.defaultBranch} value={base} onInput={setBase} />
          <StartChoice repoId={repo.id} value={when} onChange={setWhen} />
          {!from && <AttemptsField repoId={repo.id} others={otherModels} onChange={setOtherModels} />}
        </div>
        <SubfolderField value={folder} onInput={setFolder} />
        <BranchSuggestions repoId={repo.id} />
        <Notice>{start.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={start.busy}>
            Start task
            <span aria-hidden="true" class="flex touch:hidden">
              <Key>Ctrl Enter</Key>
            </span>
          </Button>
        </Actions>
      </form>
    </Modal>
  );
}
