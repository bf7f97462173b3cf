// Running a worktree's application and previewing it, for buttons, menus and the palette alike.

import { AppWindow, Play, ScrollText } from "lucide-preact";
import type { Worktree } from "../../../protocol/worktrees.ts";
import type { DaemonApi } from "../../client/api.ts";
import { closeOverlay, openOverlay } from "../../shell/open_overlay.ts";
import type { MenuItem } from "../../ui/menu.tsx";
import { toast, toastError } from "../../ui/toast.tsx";

export function showRunLog(worktreeId: string): void {
  openOverlay({ name: "run", worktreeId });
}

export function startRun(worktreeId: string): void {
  openOverlay({ name: "run", worktreeId, starts: true });
}

/** The tab is opened before the link is known, since a browser allows that only during the tap. */
export async function openPreview(api: DaemonApi, worktreeId: string, port?: number): Promise<void> {
  const tab = open("", "_blank");
  if (tab) tab.opener = null;
  try {
    const { url } = await api.previews.createLink(worktreeId, port);
    if (tab) return tab.location.replace(url);
    toast("The browser blocked the preview's tab", { label: "Open", run: () => open(url, "_blank", "noopener") });
  } catch (error) {
    tab?.close();
    toastError(error);
  }
  // An open sheet would cover the toast.
  closeOverlay();
}

export function runActions(api: DaemonApi, { id, run, servers }: Worktree): MenuItem[] {
  return [
    run === "running"
      ? { label: "Run log", icon: ScrollText, run: () => showRunLog(id) }
      : { label: "Run", icon: Play, run: () => startRun(id) },
    ...servers ? [{ label: "Preview", icon: AppWindow, run: () => openPreview(api, id) }] : [],
  ];
}
