// The settings that are kept for a repository on this machine.

import type { VNode } from "preact";
import type { RepoConfig } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Field, TextArea, TextInput } from "../../ui/field.tsx";
import { Code } from "../../ui/layout.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { submits, useAction } from "../../ui/use_action.ts";
import { SetupFields } from "./setup_fields.tsx";
import { CheckSettings, LandingSettings } from "./landing_settings.tsx";
import { useSettingsDraft } from "./use_settings_draft.ts";

export function SettingsForm({ repoId, config }: { repoId: string; config: RepoConfig }): VNode {
  const api = useApi();
  const draft = useSettingsDraft(config.settings);
  const usualFolder = useLive().shortPath(config.defaultWorktreeDirectory);
  const save = useAction(async () => {
    await api.repos.changeSettings(repoId, draft.edits);
    toast("Settings saved");
  });

  return (
    <form class="flex flex-col gap-4 p-3" onSubmit={submits(save.run)}>
      <div class="grid gap-4 sm:grid-cols-[1fr_2fr]">
        <Field label="Default branch" hint="The base of new worktrees.">
          <TextInput {...draft.text("defaultBranch")} required />
        </Field>
        <Field label="Folder for new worktrees" hint="Absolute, from ~, or relative to the repository.">
          <TextInput {...draft.text("worktreeDirectory")} placeholder={usualFolder} />
        </Field>
      </div>
      <Field label="Setup hook" hint="Runs with bash in each new worktree.">
        <TextArea {...draft.text("setup")} rows={3} placeholder={config.file?.setup || "npm ci"} />
      </Field>
      <SetupFields draft={draft} hasSetup={!!(draft.values.setup || config.file?.setup)} />
      <Field label="Check hook" hint="Tests a worktree's files. A task lands only when this passes.">
        <TextArea {...draft.text("check")} rows={2} placeholder={config.file?.check || "npm test"} />
      </Field>
      <CheckSettings draft={draft} />
      <Field label="Run hook" hint="Starts the application, for a preview.">
        <TextArea {...draft.text("run")} rows={2} placeholder={config.file?.run || "npm run dev"} />
      </Field>
      <Field label="Teardown hook" hint="Runs in a worktree before it goes to the trash.">
        <TextArea {...draft.text("teardown")} rows={2} placeholder={config.file?.teardown || "docker compose down"} />
      </Field>
      <p class="text-xs leading-5 text-muted">
        Hooks get <Code>ARBORETUM_REPO</Code>, <Code>ARBORETUM_WORKTREE</Code>, <Code>ARBORETUM_FOLDER</Code>,{" "}
        <Code>ARBORETUM_BRANCH</Code> and <Code>ARBORETUM_PORT</Code>. A blank one is taken from{" "}
        <Code>.arboretum.jsonc</Code>, if the repository has it.
      </p>
      <div class="sm:w-1/3">
        <Field label="Time limit for a hook, in seconds">
          <TextInput {...draft.number("hookTimeoutSeconds")} min={1} max={86_400} />
        </Field>
      </div>
      <LandingSettings draft={draft} />
      <Notice>{save.error}</Notice>
      <Actions>
        <Button type="submit" variant="primary" busy={save.busy}>Save</Button>
      </Actions>
    </form>
  );
}
