// Which agent gets a new task. This browser remembers the choice for each repository.

import type { VNode } from "preact";
import { type AgentInfo, DEFAULT_AGENT } from "../../../protocol/agents.ts";
import { useInstalledAgents } from "../../client/use_agents.ts";
import { Field, Select } from "../../ui/field.tsx";
import { useStored } from "../../ui/use_stored.ts";

export interface AgentChoice {
  installed: AgentInfo[];
  id: string;
  choose(id: string): void;
}

export function useAgentChoice(repoId: string | undefined): AgentChoice {
  const installed = useInstalledAgents(repoId);
  const [stored, choose] = useStored(`task.agent.${repoId}`, DEFAULT_AGENT);
  const { id = stored } = installed.find((it) => it.id === stored) ?? installed[0] ?? {};
  return { installed, id, choose };
}

/** With one agent there is nothing to choose. */
export function AgentField({ installed, id, choose }: AgentChoice): VNode | null {
  if (installed.length < 2) return null;
  const { name, problem, warning, terminalOnly } = installed.find((it) => it.id === id) ?? {};
  const hint = problem ? `${name} cannot start: ${problem}.` : warning ? `${warning}.` : undefined;
  return (
    <Field
      label="Agent"
      hint={terminalOnly ? `Arboretum cannot tell when ${name} needs you. Watch its terminal.` : hint}
    >
      <Select value={id} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {installed.map((it) => <option key={it.id} value={it.id}>{it.name}</option>)}
      </Select>
    </Field>
  );
}
