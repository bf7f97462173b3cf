// What can be done to a session or started on a worktree, for menus and the palette alike.

import { GitFork, MessageSquarePlus, Play, Power, Square, SquareTerminal, X } from "lucide-preact";
import { agentName, DEFAULT_AGENT } from "../../protocol/agents.ts";
import type { NewSession, SessionSummary } from "../../protocol/sessions.ts";
import { titleOf } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { DaemonApi } from "../client/api.ts";
import { navigate } from "../shell/navigate.ts";
import { askFirst } from "../shell/open_overlay.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { count } from "../ui/words.ts";
import { runActions } from "../worktree/run/actions.ts";
import { claimDraft } from "./composer/drafts.ts";

/** Resolves with its id. A conversation that is resumed brings its draft along. */
export async function startSession(api: DaemonApi, request: NewSession): Promise<string> {
  const { id } = await api.sessions.start(request);
  if (request.resume && !request.fork) claimDraft(request.resume, id);
  return id;
}

export async function openNewSession(api: DaemonApi, request: NewSession): Promise<void> {
  navigate(`/sessions/${await startSession(api, request)}`);
}

/** A shell has no conversation, so it starts afresh in the same directory. */
export function resumeRequest({ command, cwd, claudeSessionId }: SessionSummary): NewSession {
  return { command, cwd, resume: claudeSessionId ?? undefined };
}

export async function dismissSession(api: DaemonApi, session: SessionSummary): Promise<void> {
  const { length } = session.queue;
  const title = `Dismiss “${titleOf(session)}”?`;
  const text = `This deletes its ${count(length, "queued prompt")}. Resume the session to have ${
    length > 1 ? "them" : "it"
  } sent.`;
  if (length === 0 || await askFirst({ title, text, action: "Dismiss" })) await api.sessions.dismiss(session.id);
}

/** An idle agent is ended without a question, because Resume brings it back as it was. */
async function end(api: DaemonApi, session: SessionSummary): Promise<void> {
  const text = session.activity === null
    ? "Whatever runs in this terminal is stopped. This cannot be undone."
    : `${
      agentName(session.command)
    } is in the middle of a turn, which is cut off. You can resume the conversation afterwards.`;
  const question = { title: `End “${titleOf(session)}”?`, text, action: "End session" };
  if (session.activity !== "idle" && !await askFirst(question)) return;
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
    item("Stop this turn", Square, () => api.sessions.stop(session.id)),
    resume.resume && exited && item("Resume", Play, () => openNewSession(api, resume)),
    resume.resume && item("Fork conversation", GitFork, () => openNewSession(api, { ...resume, fork: true })),
    exited && item("Dismiss", X, () => dismissSession(api, session)),
    !exited && session.managed && { ...item("End session", Power, () => end(api, session)), danger: true },
  ].filter((action) => !!action);
}

/** A new session is offered for the task's own agent, and for `others`. */
export function worktreeActions(api: DaemonApi, worktree: Worktree, others: string[] = []): MenuItem[] {
  const { id, agent = DEFAULT_AGENT } = worktree;
  return [
    ...[...new Set([agent, ...others])].map((command) =>
      item(
        `New ${agentName(command)} session`,
        MessageSquarePlus,
        () => openNewSession(api, { command, worktreeId: id }),
      )
    ),
    item("New shell", SquareTerminal, () => openNewSession(api, { command: "shell", worktreeId: id })),
    ...runActions(api, worktree),
  ];
}
