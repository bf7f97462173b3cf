// What worktrees, the trash and checkpoints take on disk, and deleting their dependencies. It measures when it opens.

import { LoaderCircle } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { bytesOf, type Freed, type MeasuredFolder } from "../../../protocol/disk.ts";
import { DiskApi } from "../../client/api/disk.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { Card, Row, Section } from "../../ui/layout.tsx";
import { Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { formatBytes } from "../../ui/words.ts";
import { ConfirmFreeing } from "./confirm_freeing.tsx";

type Place = "worktrees" | "trash";

/** A monorepo has a folder in each package. */
const NAMED_FOLDERS = 3;

export function DiskUseDialog({ onClose }: { onClose(): void }): VNode {
  const api = new DiskApi(useApi().http);
  const { data, error } = useResource(() => api.measure());
  return (
    <Modal title="Disk use" onClose={onClose}>
      <Notice>{error}</Notice>
      {!data && !error && (
        <p role="status" class="flex items-center gap-2 text-sm text-muted">
          <LoaderCircle size={16} class="animate-spin" /> Measuring…
        </p>
      )}
      {data && (
        <>
          <p class="text-sm text-muted">You can free the space of dependency folders, such as node_modules.</p>
          <Folders title="Trash" place="trash" measured={data.trash} api={api} />
          <Folders title="Worktrees" place="worktrees" measured={data.worktrees} api={api} />
          <Total title="Checkpoints" bytes={bytesOf(data.checkpoints)}>
            <p class="text-xs text-muted">
              They can hold the only copy of work that you rewound. They go when their worktree leaves the trash.
              {data.checkpoints.map(({ repoName, bytes }) => bytes === null && ` ${repoName} could not be measured.`)}
            </p>
          </Total>
        </>
      )}
    </Modal>
  );
}

function Total({ title, bytes, children }: { title: string; bytes: number; children: ComponentChildren }): VNode {
  return (
    <Section title={title} actions={<span class="text-sm font-medium tabular-nums">{formatBytes(bytes)}</span>}>
      {children}
    </Section>
  );
}

function Folders(props: { title: string; place: Place; measured: MeasuredFolder[]; api: DiskApi }): VNode {
  const { title, place, measured, api } = props;
  const [results, setResults] = useState<Record<string, Freed>>({});
  const free = async (id: string, paths: string[]): Promise<void> => {
    const freed = await api.free(place, id, paths);
    setResults((earlier) => ({ ...earlier, [id]: freed }));
  };
  const folders = measured.map((it) => afterFreeing(it, results[it.id]));
  return (
    <Total title={title} bytes={bytesOf(folders)}>
      {folders.length > 0 && (
        <Card>{folders.map((it) => <Folder key={it.id} folder={it} freed={results[it.id]} onFree={free} />)}</Card>
      )}
    </Total>
  );
}

/** A folder that another device has deleted first is gone as well. */
function afterFreeing(folder: MeasuredFolder, freed?: Freed): MeasuredFolder {
  if (!freed || folder.bytes === null) return folder;
  const gone = folder.dependencies.filter(({ path }) => !freed.kept.some((it) => it.path === path));
  return { ...folder, bytes: Math.max(0, folder.bytes - bytesOf(gone)), dependencies: freed.kept };
}

interface FolderProps {
  folder: MeasuredFolder;
  freed?: Freed;
  onFree(id: string, paths: string[]): Promise<void>;
}

function Folder({ folder: { id, name, repoName, bytes, dependencies, obstacle }, freed, onFree }: FolderProps): VNode {
  const [asking, setAsking] = useState(false);
  const freeable = dependencies.filter(({ keptBecause }) => !keptBecause);
  const paths = freeable.slice(0, NAMED_FOLDERS).map(({ path }) => path).join(", ");
  const more = freeable.length > NAMED_FOLDERS ? ` and ${freeable.length - NAMED_FOLDERS} more` : "";
  const size = formatBytes(bytesOf(freeable));
  return (
    <Row class="flex-wrap">
      <div class="flex min-w-0 flex-1 flex-col text-xs text-muted wrap-anywhere">
        <p class="truncate text-sm font-medium text-ink">{name}</p>
        <p>{repoName} · {bytes === null ? "Not measured" : formatBytes(bytes)}{paths && ` · ${paths}${more}`}</p>
      </div>
      {freed && <p role="status" class="text-sm text-muted">Freed {formatBytes(bytesOf(freed.deleted))}</p>}
      {paths && !obstacle && (
        <Button
          class="shrink-0"
          aria-label={`Free ${size} in ${name}`}
          onClick={() => setAsking(true)}
        >
          Free {size}
        </Button>
      )}
      <div class="w-full text-xs text-muted wrap-anywhere empty:hidden">
        {obstacle && (paths !== "" || bytes === null) && <p>Cannot be freed now: {obstacle}.</p>}
        {dependencies.map(({ path, bytes, keptBecause }) =>
          keptBecause && <p key={path}>{keptBecause}, so {path} ({formatBytes(bytes)}) stays.</p>
        )}
      </div>
      {asking && (
        <ConfirmFreeing
          name={name}
          folders={freeable}
          onConfirm={(paths) => onFree(id, paths)}
          onClose={() => setAsking(false)}
        />
      )}
    </Row>
  );
}
