// A choice among the models that an agent offers.

import type { VNode } from "preact";
import { useResource } from "../client/use_resource.ts";
import { ControlSelect } from "./control_select.tsx";

interface Props {
  repoId: string;
  agent: string;
  /** Blank leaves it to the agent's own settings. */
  value: string;
  onChange(model: string): void;
  label: string;
}

export function ModelSelect({ repoId, agent, value, onChange, label }: Props): VNode {
  const { data, error } = useResource((api) => api.agents.options(agent, { repoId }), { key: `${agent} ${repoId}` });
  const select = { label, value, onChange, hint: error ?? undefined };
  return <ControlSelect {...select} blank="Your default" choices={data?.models ?? []} />;
}
