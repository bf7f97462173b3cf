// A repository's settings while the user edits them.

import type { InputHTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import type { RepoSettings } from "../../../protocol/worktrees.ts";
import { VERBATIM } from "../../ui/field.tsx";

type NamesOf<Value> = { [Name in keyof RepoSettings]: RepoSettings[Name] extends Value ? Name : never }[
  keyof RepoSettings
];

type TextProps = typeof VERBATIM & { class: string; value: string; onInput(event: Event): void };

export interface SettingsDraft {
  values: RepoSettings;
  /** Only these are saved, so that a setting which another device has changed meanwhile stays. */
  edits: Partial<RepoSettings>;
  /** Each of these gives the props of a control. */
  text(name: NamesOf<string>): TextProps;
  number(name: NamesOf<number>): InputHTMLAttributes<HTMLInputElement>;
  toggle(name: NamesOf<boolean>): InputHTMLAttributes<HTMLInputElement>;
}

export function useSettingsDraft(saved: RepoSettings): SettingsDraft {
  const [edits, setEdits] = useState<Partial<RepoSettings>>({});
  const values = { ...saved, ...edits };
  const edit = (name: keyof RepoSettings, from: "value" | "valueAsNumber" | "checked") => (event: Event): void =>
    setEdits({ ...edits, [name]: (event.currentTarget as HTMLInputElement)[from] });
  return {
    values,
    edits,
    text: (name) => ({ ...VERBATIM, class: "font-mono", value: values[name], onInput: edit(name, "value") }),
    number: (name) => ({
      type: "number",
      required: true,
      value: Number.isNaN(values[name]) ? "" : values[name],
      onInput: edit(name, "valueAsNumber"),
    }),
    toggle: (name) => ({ checked: values[name], onChange: edit(name, "checked") }),
  };
}
