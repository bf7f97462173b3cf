// Makes the paths in the texts below it open that worktree's files.

import type { ComponentChildren, VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { reviewUrl, type ReviewView } from "../../../protocol/changes.ts";
import { useApi, useLive } from "../../client/live.ts";
import { FileLinks, type FindFile } from "../../ui/text/file_link.tsx";
import { resolveReference } from "./references.ts";

interface Props {
  worktreeId: string | null;
  /** The absolute path of the folder in which a relative path is read. By default, the worktree's. */
  from?: string;
  showsPictures?: boolean;
  onOpen(view: ReviewView): void;
  children: ComponentChildren;
}

export function WorktreeLinks({ worktreeId, from, showsPictures, onOpen, children }: Props): VNode {
  const api = useApi();
  const root = useLive().worktree(worktreeId)?.path;
  const latest = useRef(onOpen);
  latest.current = onOpen;
  const findFile = useMemo((): FindFile => (reference) => {
    // A session that was started through a symbolic link has a folder that is spelled another way.
    const view = root && resolveReference(reference, { root, from: from?.startsWith(root) ? from : root });
    if (!view || !worktreeId) return undefined;
    const pictureUrl = showsPictures ? api.review.pictureUrl(worktreeId, { path: view.file }) : undefined;
    return { href: reviewUrl(worktreeId, view), open: () => latest.current(view), pictureUrl };
  }, [worktreeId, root, from, showsPictures]);
  return <FileLinks.Provider value={findFile}>{children}</FileLinks.Provider>;
}
