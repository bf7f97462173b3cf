// Changes a running session's model, effort and permission mode.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { agentName } from "../../protocol/agents.ts";
import { type Controls, findModel } from "../../protocol/controls.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Button } from "../ui/button.tsx";
import { Actions } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { submits, useAction } from "../ui/use_action.ts";
import { ControlSelect } from "./control_select.tsx";
import { effortsOf } from "./efforts.ts";

export function ControlsForm({ session, onDone }: { session: SessionSummary; onDone(): void }): VNode {
  const api = useApi();
  const { id: sessionId, command, controlChange } = session;
  const { data, error } = useResource((api) => api.agents.options(command, { sessionId }));
  const { models = [], permissionModes = [] } = data ?? {};
  // Only what is chosen here is sent, so that it undoes nothing that another device has changed meanwhile.
  const [chosen, setChosen] = useState<Controls>({});
  const { model, effort = "", permissionMode = "" } = {
    ...session,
    ...controlChange?.failure ? {} : controlChange?.wanted,
    ...chosen,
  };
  const efforts = effortsOf(models, model);
  const apply = useAction(async () => {
    await api.sessions.changeControls(sessionId, { ...chosen, effort: efforts.length > 0 ? chosen.effort : undefined });
    onDone();
  });
  const choose = (name: keyof Controls) => (id: string): void => setChosen({ ...chosen, [name]: id });
  if (data?.onlyAtStart) {
    return (
      <p class="text-sm text-muted">
        {model && `This session runs ${findModel(models, model)?.name ?? model}. `}To change{" "}
        {agentName(command)}'s model or permissions, use its own commands in the terminal.
      </p>
    );
  }

  return (
    <form class="flex flex-col gap-3" onSubmit={submits(apply.run)}>
      <div class="grid grid-cols-2 gap-3 sm:grid-cols-3">
        <ControlSelect
          label="Model"
          choices={models}
          value={findModel(models, model)?.id ?? model ?? ""}
          onChange={choose("model")}
        />
        {(!data || efforts.length > 0) && (
          <ControlSelect label="Effort" choices={efforts} value={effort} onChange={choose("effort")} />
        )}
        {(!data || permissionModes.length > 0) && (
          <div class="max-sm:col-span-2">
            <ControlSelect
              label="Permissions"
              choices={permissionModes}
              value={permissionMode}
              onChange={choose("permissionMode")}
            />
          </div>
        )}
      </div>
      <p class="text-xs text-muted">
        For this conversation only: your defaults stay as they are.
        {session.activity !== "idle" && " What cannot change during a turn changes when it ends."}
      </p>
      <Notice>{apply.error ?? error}</Notice>
      <Actions>
        <Button type="submit" variant="primary" busy={apply.busy} disabled={Object.keys(chosen).length === 0}>
          Apply
        </Button>
      </Actions>
    </form>
  );
}
