// What Claude is doing, as a pure function of what can be seen of it.

import type { Activity } from "../../../protocol/sessions.ts";
import type { RegistryEntry } from "./registry.ts";
import { findInputBox, type Grid } from "./screen/layout.ts";
import { squeeze } from "../screen/squeeze.ts";

/** What the screen says on its own. Text in the conversation can imitate a dialog, but the input box is then below it. */
export type Look = "blank" | "ready" | "working" | "form" | "other";

const SPINNER = /^[·✢*✳✶✻✽] [^·]+…/;

export interface ActivitySigns {
  /** The registry's word. There is none during start-up dialogs and in the picker of `--resume`. */
  status?: string;
  /** The last OSC 7501 report, from versions that send them. */
  report?: string | null;
  /** Undefined for a session in another terminal. */
  look?: Look;
  /** The registry has said `waiting` for longer than a dialog takes to be drawn, and none is on screen. */
  overdue?: boolean;
}

export function activityOf({ status, report, look, overdue }: ActivitySigns): Activity {
  const reported = report?.match(/(?:^|:)state=(\w+)/)?.[1];
  // When a hook answers at once, the registry can be left saying `waiting` while the tool runs.
  if (status === "waiting") return overdue && look === "working" && reported !== "blocked" ? "busy" : "waiting";
  // `shell`: the turn is over, and only a background command still runs.
  if (status === "idle" || status === "shell") return "idle";
  // Some versions stay busy while an MCP server's form is open.
  if (status !== undefined) return look === "form" ? "waiting" : "busy";

  if (look === undefined) return "idle";
  if (look === "blank") return "busy";
  if (look !== "ready" && look !== "working") return "waiting";
  if (reported === "blocked") return "waiting";
  return look === "working" || reported === "working" ? "busy" : "idle";
}

export function lookOf(grid: Grid): Look {
  const foot = squeeze(grid.lines.filter((line) => line.trim()).slice(-3).join("")).toLowerCase();
  if (findInputBox(grid)) return foot.includes("tointerrupt") ? "working" : "ready";
  if (foot === "") return "blank";
  return foot.includes("esctocancel") ? "form" : "other";
}

/**
 * With a status line, some versions leave "esc to interrupt" out. `lookOf` does not go by the spinner, because at the
 * start that shows before the registry says `idle`, and the first turn would count as two.
 */
export function hasSpinner(grid: Grid): boolean {
  const above = grid.lines.slice(0, Math.max(0, findInputBox(grid)?.top ?? 0));
  return SPINNER.test(above.findLast((line) => /^\S/.test(line)) ?? "");
}

/** Names one unbroken period of a status. Two dialogs in different status epochs are never the same one. */
export function statusEpochOf(entry: RegistryEntry | undefined): string {
  return entry?.status ? `${entry.status}@${entry.statusUpdatedAt}` : "";
}

/** On a loaded machine, a dialog is drawn a good while before the registry says `waiting`. */
export function isBusyEpoch(statusEpoch: string): boolean {
  return statusEpoch.startsWith("busy@");
}
