// Asking for several attempts at one prompt, each with a model of its own.

import type { VNode } from "preact";
import { ModelSelect } from "../../session/model_select.tsx";
import { Field, Select } from "../../ui/field.tsx";

const COUNTS = [1, 2, 3, 4];

interface Props {
  agent: string;
  repoId: string;
  /** The model of each attempt after the first, which has the task's. Blank is the user's default. */
  others: string[];
  onChange(others: string[]): void;
}

/** For a grid of two columns. */
export function AttemptsField({ agent, repoId, others, onChange }: Props): VNode {
  const resize = (count: number): void =>
    onChange(Array.from({ length: count - 1 }, (_, index) => others[index] ?? ""));
  return (
    <>
      <Field label="Attempts">
        <Select value={others.length + 1} onChange={({ currentTarget }) => resize(+currentTarget.value)}>
          {COUNTS.map((count) => <option key={count} value={count}>{count}</option>)}
        </Select>
      </Field>
      {others.map((model, index) => (
        <ModelSelect
          key={index}
          label={`Model of attempt ${index + 2}`}
          agent={agent}
          repoId={repoId}
          value={model}
          onChange={(chosen) => onChange(others.with(index, chosen))}
        />
      ))}
    </>
  );
}
