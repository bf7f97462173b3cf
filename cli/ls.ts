// `arboretum ls`

import { Command } from "commander";
import type { AttentionItem } from "../protocol/attention.ts";
import type { List } from "../protocol/rest.ts";
import { lastWords, type Standing, standingOf, titleOf } from "../protocol/standing.ts";
import { connect } from "./control.ts";
import { type Colour, printJson } from "./output.ts";
import { listWork, type PlacedSession, type PlacedWorktree, placeOf, shortId } from "./sessions.ts";
import type { Settings } from "./settings.ts";
import type { Row } from "./table.ts";

const COLOURS: Partial<Record<Standing, Colour>> = {
  waiting: "yellow",
  finished: "green",
  error: "red",
  limit: "red",
  retrying: "red",
  stuck: "red",
  cutShort: "red",
  crashed: "red",
  unresponsive: "red",
  ended: "dim",
};

export function lsCommand(): Command {
  return new Command("ls")
    .description("list the sessions, starting with those that need you")
    .option("-a, --all", "include those that have ended")
    .option("--json", "print them as JSON")
    .action(async ({ dataDir, all, json }: Settings & { all?: boolean; json?: boolean }) => {
      const api = await connect(dataDir);
      const [work, { items }] = await Promise.all([listWork(api), api.get<List<AttentionItem>>("/attention")]);
      const sessions = work.sessions.filter((it) => all || standingOf(it) !== "ended");
      const urgent = items.flatMap(({ sessionId }) => sessions.find(({ id }) => id === sessionId) ?? []);
      const others = sessions.filter((session) => !urgent.includes(session));
      if (json) return printJson([...urgent, ...others]);

      const setups = items.flatMap(({ kind, worktreeId }) =>
        work.worktrees.filter(({ id }) => kind === "setup" && id === worktreeId)
      );
      const settingUp = work.worktrees.filter(({ setup }) => setup === "running");
      const rows = [
        ...urgent.map(rowOf),
        ...setups.map(setupRowOf),
        ...others.map(rowOf),
        ...settingUp.map(setupRowOf),
      ];
      if (rows.length === 0) console.log("No sessions. Start one in a repository with `arboretum new`.");
      else {(await import("./table.ts")).printTable([
          { cells: ["ID", "STATE", "WHERE", "WHAT"], colour: "dim" },
          ...rows,
        ]);}
    });
}

function rowOf(session: PlacedSession): Row {
  const { id, dialog, managed } = session;
  const standing = standingOf(session);
  const state = (standing === "cutShort" ? "cut short" : standing) + (managed ? "" : " (elsewhere)");
  // A lone question is both its dialog's title and its detail.
  const what = dialog ? [dialog.title, dialog.detail] : [titleOf(session), lastWords(session)];
  const cells = [shortId(id), state, placeOf(session), [...new Set(what)].filter(Boolean).join(": ").slice(0, 200)];
  return { cells, colour: COLOURS[standing] };
}

/** A task that has no session yet. */
function setupRowOf({ setup, repo, branch, path }: PlacedWorktree): Row {
  const where = branch ? `${repo}/${branch}` : path;
  if (setup === "running") return { cells: ["", "setting up", where, ""] };
  const [state, colour] = setup === "failed"
    ? ["setup failed", "red"] as const
    : ["setup unapproved", "yellow"] as const;
  return { cells: ["", state, where, "Open the worktree on the dashboard"], colour };
}
