// The other machines, and adding one.

import { CircleCheck, LoaderCircle, type LucideIcon, Plus, RotateCw, Trash2, WifiOff } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Machine, type MachineState, nameFromDestination } from "../../protocol/machines.ts";
import { useApi, useLive } from "../client/live.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Field, TextInput, VERBATIM } from "../ui/field.tsx";
import { Card, Row, Section } from "../ui/layout.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { submits, useAction } from "../ui/use_action.ts";

const STATES: Record<MachineState, [label: string, icon: LucideIcon, tone: Tone]> = {
  connecting: ["Connecting", LoaderCircle, "neutral"],
  online: ["Online", CircleCheck, "accent"],
  offline: ["Offline", WifiOff, "danger"],
};

export function Machines(): VNode {
  const machines = useLive().machines.value;
  const [isAdding, setAdding] = useState(false);
  return (
    <Section
      id="machines"
      title="Machines"
      actions={<Button icon={Plus} onClick={() => setAdding(true)}>Add machine</Button>}
    >
      {machines.length > 0
        ? <Card>{machines.map((machine) => <MachineRow key={machine.name} machine={machine} />)}</Card>
        : <p class="text-sm text-muted">Show the tasks of another machine that runs Arboretum, over ssh.</p>}
      {isAdding && <AddMachine onClose={() => setAdding(false)} />}
    </Section>
  );
}

function MachineRow({ machine: { name, destination, dataDir, state, problem } }: { machine: Machine }): VNode {
  const { machines } = useApi();
  const [label, icon, tone] = STATES[state];
  const undo = { label: "Undo", run: () => machines.add({ name, destination, dataDir }) };
  const remove = (): unknown =>
    machines.remove(name).then(() => toast(`Removed ${name}. Its sessions go on`, undo), toastError);
  return (
    <div class="*:not-first:mx-3 *:not-first:mb-3">
      <Row class="gap-1! pr-1.5!">
        <div class="min-w-0 flex-1">
          <p class="truncate text-sm font-medium">{name}</p>
          <p class="truncate font-mono text-xs text-muted">{destination} {dataDir}</p>
        </div>
        <Badge tone={tone} icon={icon}>{label}</Badge>
        {state === "offline" && (
          <IconButton
            icon={RotateCw}
            label={`Try ${name} again`}
            onClick={() => machines.retry(name).catch(toastError)}
          />
        )}
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={remove} />
      </Row>
      <Notice>{problem}</Notice>
    </div>
  );
}

function AddMachine({ onClose }: { onClose(): void }): VNode {
  const api = useApi();
  const [fields, setFields] = useState({ destination: "", name: "", dataDir: "" });
  const usualName = nameFromDestination(fields.destination);
  const add = useAction(() => api.machines.add({ ...fields, name: fields.name.trim() || usualName }).then(onClose));
  const bind = (name: keyof typeof fields) => ({
    ...VERBATIM,
    class: "font-mono",
    value: fields[name],
    onInput: ({ currentTarget }: Event) => setFields({ ...fields, [name]: (currentTarget as HTMLInputElement).value }),
  });
  return (
    <Modal title="Add machine" onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(add.run)}>
        <Field
          label="ssh destination"
          hint="Whoever is signed in here gets a shell there, with this machine's ssh keys."
        >
          <TextInput {...bind("destination")} required autofocus placeholder="me@box.example.com" />
        </Field>
        <div class="grid gap-3 sm:grid-cols-[1fr_2fr]">
          <Field label="Name">
            <TextInput {...bind("name")} placeholder={usualName || "box"} />
          </Field>
          <Field label="Its data directory">
            <TextInput {...bind("dataDir")} placeholder="~/.local/share/arboretum" />
          </Field>
        </div>
        <Notice>{add.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={add.busy}>Add</Button>
        </Actions>
      </form>
    </Modal>
  );
}
