// The part of a repository's settings form that says how setup runs.

import type { VNode } from "preact";
import { Choice, Field, TextArea } from "../../ui/field.tsx";
import type { SettingsDraft } from "./use_settings_draft.ts";

export const SETUP_OPTIONS = [
  ["agentBesideSetup", "Start Claude while setup runs. Its edits and commands wait for setup to succeed"],
  ["setupCanRerun", "Setup can safely run again when a lock file changes"],
] as const;

export function SetupFields({ draft, hasSetup }: { draft: SettingsDraft; hasSetup: boolean }): VNode {
  return (
    <>
      {hasSetup && (
        <div class="-mt-2">
          {SETUP_OPTIONS.map(([name, label]) => <Choice key={name} {...draft.toggle(name)}>{label}</Choice>)}
        </div>
      )}
      <Field
        label="Ignored files to copy"
        hint="Into each new worktree, before setup. One pattern a line, as in .gitignore."
      >
        <TextArea {...draft.text("copyFiles")} rows={2} placeholder=".env" />
      </Field>
    </>
  );
}
