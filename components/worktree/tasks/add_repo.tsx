// Picks a repository, by typing its path or by browsing to it.

import { CornerLeftUp, Folder, FolderGit2, type LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { MachineField } from "../../machines/machine_field.tsx";
import { Button } from "../../ui/button.tsx";
import { Field, TextInput, VERBATIM } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { submits, useAction } from "../../ui/use_action.ts";
import { addRepo } from "../repos/adding.ts";

export function AddRepo({ onClose }: { onClose(): void }): VNode {
  const [machine, setMachine] = useState<string>();
  const api = useLive().apiOn(machine);
  const [path, setPath] = useState("~/");
  const { data: listing } = useResource(() => api.repos.directories(path), { key: `${machine} ${path}` });
  const [tried, setTried] = useState<string>();
  const add = useAction((chosen: string) => {
    setTried(path);
    return addRepo(api, chosen, onClose);
  });

  return (
    <Modal title="Add repository" onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(() => add.run(path.trim()))}>
        <MachineField value={machine} onChange={(name) => (setMachine(name), setPath("~/"))} />
        <Field label="Path" hint="A folder on the daemon's machine, anywhere inside the repository.">
          <TextInput
            {...VERBATIM}
            autofocus
            class="font-mono"
            value={path}
            onInput={({ currentTarget }) => setPath(withoutFalseStart(currentTarget.value))}
          />
        </Field>
        <div class="h-56 overflow-y-auto rounded-md border p-1">
          {listing && listing.path !== "/" && (
            <Entry
              icon={CornerLeftUp}
              name="Up"
              onClick={() => setPath(listing.path.replace(/[^/]+\/?$/, ""))}
            />
          )}
          {listing?.items.map(({ name, path, repository }) =>
            repository
              ? (
                <Entry
                  key={path}
                  icon={FolderGit2}
                  name={name}
                  action="Add"
                  disabled={add.busy}
                  onClick={() => add.run(path)}
                />
              )
              : <Entry key={path} icon={Folder} name={name} onClick={() => setPath(`${path}/`)} />
          )}
        </div>
        <Notice>{tried === path && add.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={add.busy}>Add repository</Button>
        </Actions>
      </form>
    </Modal>
  );
}

/** A whole path that is typed or pasted after the box's own `~/` replaces that. */
function withoutFalseStart(path: string): string {
  return path.replace(/^~\/(?=~\/|\/)/, "");
}

function Entry(props: { icon: LucideIcon; name: string; action?: string; disabled?: boolean; onClick(): void }): VNode {
  const { icon: Icon, name, action, disabled, onClick } = props;
  return (
    <button
      type="button"
      disabled={disabled}
      onClick={onClick}
      class="flex min-h-8 w-full items-center gap-2 rounded px-2 text-left text-sm -outline-offset-2 hover:bg-sunken disabled:opacity-50 touch:min-h-11"
    >
      <Icon size={16} class={action ? "text-accent" : "text-muted"} />
      <span class="flex-1 truncate">{name}</span>
      {action && <span class="text-xs font-medium text-accent">{action}</span>}
    </button>
  );
}
