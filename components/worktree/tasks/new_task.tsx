// "New task": a worktree, and an agent on it.

import { SlidersHorizontal } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { agentName, DEFAULT_AGENT } from "../../../protocol/agents.ts";
import type { Controls, PermissionMode } from "../../../protocol/controls.ts";
import type { NewTask as Request } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { MachineField } from "../../machines/machine_field.tsx";
import { navigate } from "../../shell/navigate.ts";
import { promptFiles } from "../../session/composer/upload_ids.ts";
import { ControlSelect } from "../../session/control_select.tsx";
import { Key } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Field, Select, TextArea } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useModule } from "../../ui/text/use_module.ts";
import { submitOnCtrlEnter, submits, useAction } from "../../ui/use_action.ts";
import { useStored } from "../../ui/use_stored.ts";
import { AttemptsField } from "../backlog/attempts_field.tsx";
import { StartChoice, startFields } from "../backlog/start_choice.tsx";
import { BranchField, BranchSuggestions } from "../branch_field.tsx";
import { SourceField } from "../pull_request/source_field.tsx";
import { AgentField, useAgentChoice } from "./agent_field.tsx";
import { startTasks } from "./start_tasks.ts";

/** Until the agent has been asked for its own, which takes it a moment. */
const USUAL_MODES = [
  { id: "default", name: "Ask each time" },
  { id: "acceptEdits", name: "Accept edits" },
  { id: "plan", name: "Plan first" },
];
const NO_CONTROLS: Controls = {};
const NO_UPLOADS: string[] = [];

const loadExtras = () => import("./task_extras.tsx");

export function NewTask({ repoId, onClose }: { repoId?: string; onClose(): void }): VNode | null {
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
  const [wantsMore, setWantsMore] = useState(false);
  const [modes, setModes] = useState<PermissionMode[]>();
  const [isUploading, setUploading] = useState(false);
  const repo = live.repo(chosen) ?? live.repo(lastUsed) ?? live.repos.value[0];
  const onGitHub = live.worktrees.value.some((it) => it.repoId === repo?.id && it.onGitHub);
  const agentChoice = useAgentChoice(repo?.id);
  const agent = agentChoice.id;
  // Another agent has other models and modes.
  useLayoutEffect(() => (setModes(undefined), setOtherModels(otherModels.map(() => ""))), [agent]);
  const [controls, setControls] = useStored(`task.controls.${agent}.${repo?.id}`, NO_CONTROLS);
  // What is uploaded is on one machine.
  const uploadsKey = `task.uploads.${repo?.machine ?? ""}`;
  const [uploadIds, setUploadIds] = useStored(uploadsKey, NO_UPLOADS);
  const extras = useModule(loadExtras);
  const showsMore = wantsMore || otherModels.length > 0;
  const remembered = [controls.model, controls.effort && `${controls.effort} effort`].filter(Boolean).join(", ");

  const start = useAction(async (repoId: string) => {
    const request: Request = {
      repoId,
      // A task for the default agent names none, which a machine with an older release takes too.
      agent: agent === DEFAULT_AGENT ? undefined : agent,
      prompt,
      from: onGitHub ? from : undefined,
      branch: branch.trim(),
      base: base.trim() || undefined,
      folder: folder.trim() || undefined,
      permissionMode: controls.permissionMode || undefined,
      model: controls.model || undefined,
      effort: controls.effort || undefined,
      ...promptFiles(uploadIds),
    };
    const page = await startTasks(api, { ...request, ...startFields(when) }, otherModels);
    setLastUsed(repoId);
    setPrompt("");
    setUploadIds(NO_UPLOADS);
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
  if (!repo) return null;

  return (
    <Modal title="New task" onClose={onClose}>
      <form
        class="flex flex-col gap-3"
        onSubmit={submits(() => isUploading || start.run(repo.id))}
        onKeyDown={submitOnCtrlEnter}
      >
        <div class="relative">
          <Field label="Prompt">
            <TextArea
              id="task-prompt"
              autofocus
              rows={4}
              placeholder={`What should ${agentName(agent)} do?`}
              value={prompt}
              onInput={({ currentTarget }) => setPrompt(currentTarget.value)}
            />
          </Field>
          {extras && (
            <extras.Suggestions
              boxId="task-prompt"
              text={prompt}
              onInput={setPrompt}
              agent={agent}
              place={{ repoId: repo.id, base, folder }}
              class="top-full mt-1"
            />
          )}
        </div>
        {extras && (
          <extras.PromptExtras
            key={uploadsKey}
            {...{ uploadsKey, prompt }}
            api={live.apiOn(repo.machine)}
            showsButtons={showsMore}
            onInput={setPrompt}
            onUploading={setUploading}
          />
        )}
        {onGitHub && <SourceField repoId={repo.id} value={from} onInput={setFrom} />}
        <MachineField value={repo.machine} onChange={chooseMachine} needsRepo />
        <AgentField {...agentChoice} />
        <div class="grid grid-cols-2 gap-3">
          <Field label="Repository">
            <Select value={repo.id} onChange={({ currentTarget }) => chooseRepo(currentTarget.value)}>
              {live.repos.value.filter(({ machine }) => machine === repo.machine).map(({ id, name }) => (
                <option key={id} value={id}>{name}</option>
              ))}
            </Select>
          </Field>
          <ControlSelect
            label="Permissions"
            blank="Your default"
            choices={modes ?? (agent === DEFAULT_AGENT ? USUAL_MODES : [])}
            value={controls.permissionMode ?? ""}
            onChange={(permissionMode) => setControls({ ...controls, permissionMode })}
          />
          <BranchField label="Branch" placeholder="Automatic" value={branch} onInput={setBranch} />
          <BranchField label="Base" placeholder={repo.defaultBranch} value={base} onInput={setBase} />
          <StartChoice repoId={repo.id} value={when} onChange={setWhen} />
          {!from && <AttemptsField agent={agent} repoId={repo.id} others={otherModels} onChange={setOtherModels} />}
          {showsMore && extras && (
            <extras.MoreFields
              {...{ agent, controls, folder }}
              repoId={repo.id}
              onControls={setControls}
              onModes={setModes}
              onFolder={setFolder}
            />
          )}
        </div>
        {!showsMore && (
          <Button
            variant="ghost"
            icon={SlidersHorizontal}
            class="-my-2 -ml-3 self-start"
            onClick={() => setWantsMore(true)}
          >
            {remembered ? `With ${remembered}. More…` : "Model, files and more…"}
          </Button>
        )}
        <BranchSuggestions repoId={repo.id} />
        <Notice>{start.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={start.busy} disabled={isUploading}>
            {when === "now" ? "Start task" : "Add to backlog"}
            <span aria-hidden="true" class="flex touch:hidden">
              <Key>Ctrl Enter</Key>
            </span>
          </Button>
        </Actions>
      </form>
    </Modal>
  );
}
