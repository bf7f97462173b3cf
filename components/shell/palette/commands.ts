// Everything that the palette can reach.

import {
  BrushCleaning,
  CircleSlash,
  FolderPlus,
  GitBranch,
  Keyboard,
  type LucideIcon,
  MessageSquare,
  Plus,
  RefreshCw,
  Settings,
  Trash2,
} from "lucide-preact";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { placeOf, titleOf, worktreePlace } from "../../../protocol/standing.ts";
import type { Live } from "../../client/live.ts";
import { cleanUp, fetchRepo } from "../../worktree/repos/repo_actions.tsx";
import { sessionActions, worktreeActions } from "../../session/actions.ts";
import { navigate } from "../navigate.ts";
import { PAGES } from "../navigation.tsx";
import { openOverlay } from "../open_overlay.ts";
import { toastError } from "../../ui/toast.tsx";
import { removeWorktree } from "../../worktree/removal.tsx";

const SETTINGS = { devices: "Pair a device", notifications: "Notifications", trash: "Trash" };

export interface PaletteCommand {
  label: string;
  /** What it applies to. */
  place?: string;
  icon: LucideIcon;
  run(): void;
}

/** In the order that an empty search shows them: who needs the user comes first, and what has ended last. */
export function paletteCommands(live: Live): PaletteCommand[] {
  const { api } = live;
  const all = live.sessions.value;
  const sessions = [...new Set([...live.sessionsInQueue(), ...all.filter(({ status }) => status !== "exited")])];
  const ended = all.filter((session) => !sessions.includes(session)).reverse();
  const worktrees = live.worktrees.value.map((worktree) => ({ worktree, place: worktreePlace(worktree, live) }));
  const link = (href: string) => (): void => navigate(href);
  const open = (session: SessionSummary): PaletteCommand => ({
    label: titleOf(session),
    place: placeOf(session, live),
    icon: session.status === "exited" ? CircleSlash : MessageSquare,
    run: link(`/sessions/${session.id}`),
  });
  const actOn = (session: SessionSummary): PaletteCommand[] =>
    sessionActions(api, session).map((action) => ({
      ...action,
      place: `${titleOf(session)} · ${placeOf(session, live)}`,
    }));
  return [
    ...sessions.map(open),
    { label: "New task", icon: Plus, run: () => openOverlay({ name: "newTask" }) },
    { label: "Add repository", icon: FolderPlus, run: () => openOverlay({ name: "addRepo" }) },
    ...Object.values(PAGES).map(({ label, icon, href }) => ({ label, icon, run: link(href) })),
    { label: "Keyboard shortcuts", icon: Keyboard, run: () => openOverlay({ name: "shortcuts" }) },
    ...worktrees.map(({ worktree, place }) => ({
      label: "Review, commit and land",
      place,
      icon: GitBranch,
      run: link(`/worktrees/${worktree.id}`),
    })),
    ...worktrees.flatMap(({ worktree, place }) =>
      worktreeActions(api, worktree).map((action) => ({ ...action, place }))
    ),
    ...sessions.flatMap(actOn),
    ...worktrees.filter(({ worktree }) => !worktree.main).map(({ worktree, place }) => ({
      label: "Remove worktree",
      place,
      icon: Trash2,
      run: () =>
        removeWorktree(api, worktree).catch((error: unknown) =>
          toastError(error, { label: "Open", run: link(`/worktrees/${worktree.id}`) })
        ),
    })),
    ...live.repos.value.flatMap((repo) =>
      [
        { label: "New task", icon: Plus, run: () => openOverlay({ name: "newTask", repoId: repo.id }) },
        ...repo.remote ? [{ label: "Fetch", icon: RefreshCw, run: () => fetchRepo(api, repo) }] : [],
        { label: "Clean up landed worktrees", icon: BrushCleaning, run: () => cleanUp(api, repo) },
        { label: "Repository settings", icon: Settings, run: link(`/repos/${repo.id}`) },
      ].map((command) => ({ ...command, place: repo.name }))
    ),
    ...Object.entries(SETTINGS).map(([id, label]) => ({
      label,
      place: "Settings",
      icon: Settings,
      run: link(`/settings#${id}`),
    })),
    ...ended.map(open),
    ...ended.flatMap(actOn),
  ];
}

/** Those that contain every word of the query. */
export function matching(commands: PaletteCommand[], query: string): PaletteCommand[] {
  const words = query.toLowerCase().split(/\s+/);
  return commands.filter(({ label, place = "" }) =>
    words.every((word) => `${label} ${place}`.toLowerCase().includes(word))
  );
}
