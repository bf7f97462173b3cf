// A choice of a model, an effort or a permission mode.

import type { VNode } from "preact";
import { Field, Select } from "../ui/field.tsx";

interface Props {
  label: string;
  choices: { id: string; name: string }[];
  /** It is shown even if it is not among the choices, which may have yet to arrive. */
  value: string;
  /** What a blank value is called. Without it, there is no such choice. */
  blank?: string;
  hint?: string;
  onChange(id: string): void;
}

export function ControlSelect({ label, choices, value, blank, hint, onChange }: Props): VNode {
  const isListed = value ? choices.some(({ id }) => id === value) : blank !== undefined;
  return (
    <Field label={label} hint={hint}>
      <Select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {blank && <option value="">{blank}</option>}
        {!isListed && <option value={value}>{value || "Unknown"}</option>}
        {choices.map(({ id, name }) => <option key={id} value={id}>{name}</option>)}
      </Select>
    </Field>
  );
}
