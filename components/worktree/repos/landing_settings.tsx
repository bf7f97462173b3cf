// What a repository does by itself after a turn, and after a landing.

import type { VNode } from "preact";
import { Choice, Field, TextInput } from "../../ui/field.tsx";
import type { SettingsDraft } from "./use_settings_draft.ts";

export function CheckSettings({ draft }: { draft: SettingsDraft }): VNode {
  return (
    <div class="-mt-2 flex flex-col gap-2">
      <Choice {...draft.toggle("autoCheck")}>
        Run the check when a turn ends with changes{" "}
        <span class="block text-xs text-muted">It runs code that the agent wrote, as you, without asking.</span>
      </Choice>
      {draft.values.autoCheck && (
        <Field
          label="Times to send a failure back to the agent by itself"
          hint="With 0, a failure always waits for you."
        >
          <TextInput {...draft.number("autoFixRounds")} min={0} max={10} class="max-w-24" />
        </Field>
      )}
    </div>
  );
}

export function LandingSettings({ draft }: { draft: SettingsDraft }): VNode {
  return (
    <fieldset>
      <legend class="text-sm font-medium">After a task has landed</legend>
      <Choice {...draft.toggle("pushAfterLanding")}>Push the base branch</Choice>
      <Choice {...draft.toggle("removeAfterLanding")}>Move its worktree to the trash</Choice>
    </fieldset>
  );
}
