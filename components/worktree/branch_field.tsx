// A text box for a branch's name, which suggests the repository's branches.

import type { VNode } from "preact";
import { useResource } from "../client/use_resource.ts";
import { Field, TextInput, VERBATIM } from "../ui/field.tsx";

interface Props {
  label: string;
  hint?: string;
  placeholder: string;
  value: string;
  autofocus?: boolean;
  onInput(text: string): void;
}

/** Its form also needs one `BranchSuggestions`. */
export function BranchField({ label, hint, onInput, ...rest }: Props): VNode {
  return (
    <Field label={label} hint={hint}>
      <TextInput
        {...VERBATIM}
        {...rest}
        list="branches"
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </Field>
  );
}

export function BranchSuggestions({ repoId }: { repoId: string }): VNode {
  const { data } = useResource((api) => api.repos.branches(repoId), { key: repoId });
  return <datalist id="branches">{data?.items.map(({ name }) => <option key={name} value={name} />)}</datalist>;
}
