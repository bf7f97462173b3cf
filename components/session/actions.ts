// What can be done to a session or started on a worktree, for menus and the palette alike.

import { GitFork, MessageSquarePlus, Play, Power, Square, SquareTerminal, X } from "lucide-preact";
import type { NewSession, SessionSummary } from "../../protocol/sessions.ts";
import { titleOf } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { DaemonApi } from "../client/api.ts";
import { navigate } from "../shell/navigate.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { toast, toastError } from "../ui/toast.tsx";

export async function openNewSession(api: DaemonApi, request: NewSession): Promise<void> {
  const { id } = await api.sessions.start(request);
  navigate(`/sessions/${id}`);
}

/** A shell has no conversation, so it starts afresh in the same directory. */
export function resumeRequest({ command, cwd, claudeSessionId }: SessionSummary): NewSession {
  return { command, cwd, resume: claudeSessionId ?? undefined };
}

async function end(api: DaemonApi, session: SessionSummary): Promise<void> {
  toast(`Ending “${titleOf(session)}”…`);
  await api.sessions.end(session.id);
  const undo = { label: "Resume", run: () => openNewSession(api, resumeRequest(session)) };
  toast(`Ended “${titleOf(session)}”`, session.claudeSessionId ? undo : undefined);
}

function item(label: string, icon: MenuItem["icon"], work: () => Promise<unknown>): MenuItem {
  return { label, icon, run: () => void work().catch(toastError) };
}

export function sessionActions(api: DaemonApi, session: SessionSummary): MenuItem[] {
  const exited = session.status === "exited";
  const resume = resumeRequest(session);
  return [
    session.managed && session.activity === "busy" &&
    item("Stop this turn", Square, () => api.sessions.interrupt(session.id)),
    resume.resume && exited && item("Resume", Play, () => openNewSession(api, resume)),
    resume.resume && item("Fork conversation", GitFork, () => openNewSession(api, { ...resume, fork: true })),
    exited && item("Dismiss", X, () => api.sessions.dismiss(session.id)),
    !exited && session.managed && { ...item("End session", Power, () => end(api, session)), danger: true },
  ].filter((action) => !!action);
}

export function worktreeActions(api: DaemonApi, { id }: Worktree): MenuItem[] {
  return [
    item("New Claude session", MessageSquarePlus, () => openNewSession(api, { command: "claude", worktreeId: id })),
    item("New shell", SquareTerminal, () => openNewSession(api, { command: "shell", worktreeId: id })),
  ];
}
