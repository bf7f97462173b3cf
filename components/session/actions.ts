// What can be done to a session or started on a worktree, for menus and the palette alike.

import { GitFork, MessageSquarePlus, Play, Power, Square, SquareTerminal, X } from "lucide-preact";
import type { NewSession, SessionSummary } from "../../protocol/sessions.ts";
import { titleOf } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { api } from "../client/api.ts";
import { navigate } from "../shell/navigate.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { toast, toastError } from "../ui/toast.tsx";

export async function openNewSession(request: NewSession): Promise<void> {
  const { id } = await api.post<SessionSummary>("/sessions", request);
  navigate(`/sessions/${id}`);
}

/** A shell has no conversation, so it starts afresh in the same directory. */
export function resumeRequest({ command, cwd, claudeSessionId }: SessionSummary): NewSession {
  return { command, cwd, resume: claudeSessionId ?? undefined };
}

export function dismiss({ id }: SessionSummary): Promise<unknown> {
  return api.post(`/sessions/${id}/dismiss`);
}

async function end(session: SessionSummary): Promise<void> {
  toast(`Ending “${titleOf(session)}”…`);
  await api.delete(`/sessions/${session.id}`);
  const undo = { label: "Resume", run: () => openNewSession(resumeRequest(session)) };
  toast(`Ended “${titleOf(session)}”`, session.claudeSessionId ? undo : undefined);
}

function item(label: string, icon: MenuItem["icon"], work: () => Promise<unknown>): MenuItem {
  return { label, icon, run: () => void work().catch(toastError) };
}

export function sessionActions(session: SessionSummary): MenuItem[] {
  const exited = session.status === "exited";
  const resume = resumeRequest(session);
  return [
    session.managed && session.activity === "busy" &&
    item("Stop this turn", Square, () => api.post(`/sessions/${session.id}/interrupt`)),
    resume.resume && exited && item("Resume", Play, () => openNewSession(resume)),
    resume.resume && item("Fork conversation", GitFork, () => openNewSession({ ...resume, fork: true })),
    exited && item("Dismiss", X, () => dismiss(session)),
    !exited && session.managed && { ...item("End session", Power, () => end(session)), danger: true },
  ].filter((action) => !!action);
}

export function worktreeActions({ id }: Worktree): MenuItem[] {
  return [
    item("New Claude session", MessageSquarePlus, () => openNewSession({ command: "claude", worktreeId: id })),
    item("New shell", SquareTerminal, () => openNewSession({ command: "shell", worktreeId: id })),
  ];
}
