// Any file or folder of a worktree, in place of the diff.

import { ArrowLeft, Code, Eye, File, FileQuestion, FileSymlink, Folder as FolderIcon } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LineComment, ReviewView } from "../../../protocol/changes.ts";
import type { Folder, WorktreeFile } from "../../../protocol/files.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Empty, Notice } from "../../ui/notice.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { count } from "../../ui/words.ts";
import { CommentForm } from "../changes/comment_form.tsx";
import type { Drafts } from "../changes/drafts.ts";
import { Picture } from "../changes/pictures.tsx";
import { Remark } from "../changes/remark.tsx";
import { Source } from "./source.tsx";
import { WorktreeLinks } from "./worktree_links.tsx";

const ICONS = { folder: FolderIcon, file: File, symlink: FileSymlink };

interface Props {
  worktree: Worktree;
  path: string;
  line?: number;
  comments: LineComment[];
  drafts: Drafts;
  /** With no `file`, it goes back to the diff. */
  onOpen(view: ReviewView): void;
}

export function FileBrowser({ worktree, path: wanted, line, comments, drafts, onOpen }: Props): VNode {
  const api = useApi();
  const { id } = worktree;
  const { data: file, error } = useResource<WorktreeFile>((api) => api.review.file(id, wanted), {
    topic: `changes:${id}`,
  });
  const path = file?.path ?? wanted;
  const draft = drafts.all.value.get(path);
  const [wantsSource, setWantsSource] = useState(line !== undefined);
  const isMarkdown = file?.kind === "text" && /\.(md|markdown)$/i.test(path);
  const showsSource = file?.kind === "text" && (!isMarkdown || wantsSource);
  const open = (file: string): void => onOpen({ file });

  return (
    <section aria-label="Files" class="flex min-h-0 min-w-0 flex-1 flex-col bg-surface">
      <div class="flex items-center gap-1 border-b px-1 py-0.5">
        <IconButton icon={ArrowLeft} label="Back to the changes" onClick={() => onOpen({})} />
        <Breadcrumbs path={path} onOpen={open} />
        {isMarkdown && (
          <Button
            variant="ghost"
            icon={wantsSource ? Eye : Code}
            onClick={() => setWantsSource(!wantsSource)}
          >
            {wantsSource ? "Preview" : "Source"}
          </Button>
        )}
      </div>
      <div tabIndex={0} class="relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2 *:shrink-0">
        {draft && !showsSource && <CommentForm drafts={drafts} draft={draft} detached />}
        {file
          ? <Notice>{error}</Notice>
          : error && (
            <Empty icon={FileQuestion} title="Cannot show this file" hint={error}>
              <Button onClick={() => open("")}>Browse the worktree</Button>
            </Empty>
          )}
        {file?.kind === "folder" && <Entries path={path} folder={file} onOpen={open} />}
        {showsSource && (
          <Source
            {...{ path, file, line, drafts }}
            comments={comments.filter((it) => it.path === path)}
          />
        )}
        {isMarkdown && !wantsSource && (
          <WorktreeLinks worktreeId={id} from={`${worktree.path}/${path}/..`} showsPictures onOpen={onOpen}>
            <div class="mx-auto w-full max-w-3xl p-4 text-sm [&_p.whitespace-pre-line]:whitespace-normal">
              <Markdown text={file.text} />
            </div>
          </WorktreeLinks>
        )}
        {file?.kind === "picture" && (
          <Picture label={makeVisible(path)} url={api.review.pictureUrl(id, { path, stamp: file.stamp })} />
        )}
        {(file?.kind === "binary" || file?.kind === "large") && (
          <Remark>
            {file.kind === "binary" ? "A binary file" : "Too large to show"}: {file.bytes.toLocaleString("en")} bytes.
          </Remark>
        )}
      </div>
    </section>
  );
}

function Breadcrumbs({ path, onOpen }: { path: string; onOpen(path: string): void }): VNode {
  const names = ["Files", ...path.split("/").filter(Boolean)];
  return (
    <nav aria-label="Path" class="flex min-w-0 flex-1 flex-wrap items-center font-mono text-xs">
      {names.slice(0, -1).map((name, depth) => (
        <button
          key={depth}
          type="button"
          onClick={() => onOpen(names.slice(1, depth + 1).join("/"))}
          class="min-h-8 truncate text-muted after:px-1 after:content-['/'_/_''] hover:text-ink touch:min-h-11 touch:min-w-11"
        >
          {makeVisible(name)}
        </button>
      ))}
      <h2 class="truncate font-medium">{makeVisible(names.at(-1)!)}</h2>
    </nav>
  );
}

function Entries({ path, folder, onOpen }: { path: string; folder: Folder; onOpen(path: string): void }): VNode {
  if (folder.entries.length === 0) return <Remark>An empty folder.</Remark>;
  return (
    <>
      <ul class="p-1">
        {folder.entries.map(({ name, kind }) => {
          const Icon = ICONS[kind];
          return (
            <li key={name}>
              <button
                type="button"
                onClick={() => onOpen(path ? `${path}/${name}` : name)}
                class="flex min-h-8 w-full items-center gap-2 rounded px-2 text-left text-sm -outline-offset-2 hover:bg-sunken touch:min-h-11"
              >
                <Icon size={16} class={kind === "folder" ? "text-accent" : "text-muted"} />
                <span class="truncate">{makeVisible(name)}</span>
              </button>
            </li>
          );
        })}
      </ul>
      {folder.omitted > 0 && <Remark>And {count(folder.omitted, "more entry", "more entries")}.</Remark>}
    </>
  );
}
