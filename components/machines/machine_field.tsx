// The choice of a machine, each with its load and free memory. With only this one, nothing shows.

import type { VNode } from "preact";
import { useLive } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Field, Select } from "../ui/field.tsx";
import { formatBytes } from "../ui/words.ts";

interface Props {
  value?: string;
  onChange(machine: string | undefined): void;
  /** Only a machine with a repository can be chosen. */
  needsRepo?: boolean;
}

export function MachineField({ value = "", onChange, needsRepo }: Props): VNode | null {
  const live = useLive();
  const names = live.machines.value.map(({ name }) => name);
  if (names.length === 0) return null;
  const lacksRepo = (name: string): boolean =>
    !!needsRepo && !live.repos.value.some(({ machine = "" }) => machine === name);
  return (
    <Field label="Machine">
      <Select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}>
        {["", ...names].map((name) => <Option key={name} name={name} lacksRepo={lacksRepo(name)} />)}
      </Select>
    </Field>
  );
}

function Option({ name, lacksRepo }: { name: string; lacksRepo: boolean }): VNode {
  const live = useLive();
  const isOffline = live.isOffline(name);
  const { load, cores, freeMemoryBytes } =
    useResource(() => live.apiOn(name).machines.describe(), { key: `${isOffline}` }).data ?? {};
  const room = typeof load === "number" && freeMemoryBytes &&
    `load ${load.toFixed(1)} of ${cores}, ${formatBytes(freeMemoryBytes)} free`;
  const remark = isOffline ? "offline" : lacksRepo ? "no repository" : room;
  return <option value={name} disabled={isOffline || lacksRepo}>{name || "Here"}{remark && ` · ${remark}`}</option>;
}
