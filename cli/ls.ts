// `arboretum ls`

import { Command } from "commander";
import type { AttentionItem, AttentionKind } from "../protocol/attention.ts";
import type { List } from "../protocol/rest.ts";
import { lastWords, type Standing, standingOf, titleOf } from "../protocol/standing.ts";
import { describeReset } from "../protocol/usage.ts";
import { connect } from "./control.ts";
import { type Colour, printJson } from "./output.ts";
import { listAllWork, listWork, type PlacedSession, type PlacedWorktree, placeOf, shortId } from "./sessions.ts";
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
      const [work, { items }] = await Promise.all([
        json ? listWork(api) : listAllWork(api),
        api.get<List<AttentionItem>>("/attention"),
      ]);
      const sessions = work.sessions.filter((it) => all || standingOf(it) !== "ended");
      const urgent = items.flatMap(({ sessionId }) => sessions.find(({ id }) => id === sessionId) ?? []);
      const others = sessions.filter((session) => !urgent.includes(session));
      if (json) return printJson([...urgent, ...others]);

      const tasks = items.flatMap(({ kind, sessionId, worktreeId }) =>
        work.worktrees.filter(({ id }) => !sessionId && id === worktreeId).map((it) => taskRowOf(it, kind))
      );
      const underWay = work.worktrees.flatMap((it) =>
        it.waiting && !it.waiting.problem
          ? taskRowOf(it, "backlog")
          : it.setup === "running"
          ? taskRowOf(it, "setup")
          : it.landing && !it.landing.needsUser
          ? taskRowOf(it, "landing")
          : []
      );
      const limits = items.flatMap(({ limit }): Row[] =>
        limit ? [{ cells: ["", "usage limit", limit.agent, describeReset(limit.resetsAt)], colour: "red" }] : []
      );
      const rows = [...urgent.map(rowOf), ...limits, ...tasks, ...others.map(rowOf), ...underWay];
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

/** For what concerns a task, and no one session of it. */
function taskRowOf(
  { setup, checkAlert, landing, waiting, repo, branch, path, machine }: PlacedWorktree,
  kind: AttentionKind,
): Row {
  const row = (state: string, what: string, colour?: Colour): Row => ({
    cells: ["", state, placeOf({ repo, branch, cwd: path, machine }), what],
    colour,
  });
  const advice = "Open the worktree on the dashboard";
  if (kind === "backlog") {
    return waiting?.problem
      ? row("cannot start", waiting.problem, "yellow")
      : row("in the backlog", waiting?.prompt ?? "");
  }
  if (kind === "check") return row("check failed", checkAlert?.message ?? advice, "red");
  if (kind === "landing" && landing) {
    return row(
      `landing: ${landing.state.replace("_", " ")}`,
      landing.reason ?? "",
      landing.needsUser ? "yellow" : undefined,
    );
  }
  if (kind !== "setup") return row(kind.replace("_", " "), advice, "yellow");
  return setup === "running"
    ? row("setting up", "")
    : row(`setup ${setup}`, advice, setup === "failed" ? "red" : "yellow");
}
