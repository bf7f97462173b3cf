// The settings that are kept for a repository on this machine.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RepoConfig, RepoSettings } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Field, TextArea, TextInput, VERBATIM } from "../../ui/field.tsx";
import { Code } from "../../ui/layout.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { submits, useAction } from "../../ui/use_action.ts";

export function SettingsForm({ repoId, config }: { repoId: string; config: RepoConfig }): VNode {
  const api = useApi();
  const [settings, setSettings] = useState({
    ...config.settings,
    hookTimeoutSeconds: String(config.settings.hookTimeoutSeconds),
  });
  const usualFolder = useLive().shortPath(config.defaultWorktreeDirectory);
  const save = useAction(async () => {
    await api.repos.changeSettings(repoId, { ...settings, hookTimeoutSeconds: Number(settings.hookTimeoutSeconds) });
    toast("Settings saved");
  });
  const bind = (name: keyof RepoSettings) => ({
    ...VERBATIM,
    class: "font-mono",
    value: settings[name],
    onInput: ({ currentTarget }: Event) =>
      setSettings({ ...settings, [name]: (currentTarget as HTMLInputElement).value }),
  });

  return (
    <form class="flex flex-col gap-4 p-3" onSubmit={submits(save.run)}>
      <div class="grid gap-4 sm:grid-cols-[1fr_2fr]">
        <Field label="Default branch" hint="The base of new worktrees.">
          <TextInput {...bind("defaultBranch")} required />
        </Field>
        <Field label="Folder for new worktrees" hint="Absolute, from ~, or relative to the repository.">
          <TextInput {...bind("worktreeDirectory")} placeholder={usualFolder} />
        </Field>
      </div>
      <Field label="Setup hook" hint="Runs with bash in each new worktree, before Claude starts.">
        <TextArea {...bind("setup")} rows={3} placeholder={config.file?.setup || "npm ci"} />
      </Field>
      <Field label="Teardown hook" hint="Runs in a worktree before it goes to the trash.">
        <TextArea {...bind("teardown")} rows={2} placeholder={config.file?.teardown || "docker compose down"} />
      </Field>
      <p class="text-xs leading-5 text-muted">
        Hooks get <Code>ARBORETUM_REPO</Code>, <Code>ARBORETUM_WORKTREE</Code>, <Code>ARBORETUM_BRANCH</Code> and{" "}
        <Code>ARBORETUM_PORT</Code>. A blank one is taken from <Code>.arboretum.jsonc</Code>, if the repository has it.
      </p>
      <div class="sm:w-1/3">
        <Field label="Time limit for a hook, in seconds">
          <TextInput {...bind("hookTimeoutSeconds")} type="number" required min={1} max={86_400} />
        </Field>
      </div>
      <Notice>{save.error}</Notice>
      <Actions>
        <Button type="submit" variant="primary" busy={save.busy}>Save</Button>
      </Actions>
    </form>
  );
}
