// A choice among the models that an agent offers.

import type { VNode } from "preact";
import { useResource } from "../client/use_resource.ts";
import { Field, Select } from "../ui/field.tsx";

interface Props {
  repoId: string;
  agent?: string;
  /** Blank leaves it to the agent's own settings. */
  value: string;
  onChange(model: string): void;
  label: string;
}

export function ModelSelect({ repoId, agent = "claude", value, onChange, label }: Props): VNode {
  const { data, error } = useResource((api) => api.agents.options(agent, { repoId }), { key: `${agent} ${repoId}` });
  const models = data?.models ?? [];
  return (
    <Field label={label} hint={error ?? undefined}>
      <Select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        <option value="">Your default</option>
        {value && !models.some(({ id }) => id === value) && <option value={value}>{value}</option>}
        {models.map(({ id, name }) => <option key={id} value={id}>{name}</option>)}
      </Select>
    </Field>
  );
}
