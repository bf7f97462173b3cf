// Asks before dependency folders are deleted, and names every one of them.

import type { VNode } from "preact";
import { bytesOf, type DependencyFolder } from "../../../protocol/disk.ts";
import { Button } from "../../ui/button.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count, formatBytes } from "../../ui/words.ts";

interface Props {
  name: string;
  folders: DependencyFolder[];
  onConfirm(paths: string[]): Promise<void>;
  onClose(): void;
}

export function ConfirmFreeing({ name, folders, onConfirm, onClose }: Props): VNode {
  const free = useAction(() => onConfirm(folders.map(({ path }) => path)).then(onClose));
  return (
    <Modal title={`Delete ${count(folders.length, "folder")} from ${name}?`} onClose={onClose}>
      <ul class="text-sm">
        {folders.map(({ path, bytes }) => (
          <li key={path} class="flex justify-between gap-3">
            <span class="font-mono wrap-anywhere">{path}</span>
            <span class="shrink-0 text-muted tabular-nums">{formatBytes(bytes)}</span>
          </li>
        ))}
      </ul>
      <p class="text-sm text-muted">
        Dependencies can be installed again, but an edit that you made inside them is lost for good. Everything else
        stays, including uncommitted changes and ignored files such as .env.
      </p>
      <Notice>{free.error}</Notice>
      <Actions>
        <Button autofocus onClick={onClose}>Cancel</Button>
        <Button variant="danger" busy={free.busy} onClick={free.run}>Delete {formatBytes(bytesOf(folders))}</Button>
      </Actions>
    </Modal>
  );
}
