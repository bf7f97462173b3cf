// `arboretum ls`

import { Command } from "commander";
import { lastWords, needsYou, type Standing, standingOf, titleOf } from "../protocol/standing.ts";
import { connect } from "./control.ts";
import { type Colour, printJson } from "./output.ts";
import { listSessions, type PlacedSession, placeOf, shortId } from "./sessions.ts";
import type { Settings } from "./settings.ts";
import type { Row } from "./table.ts";

const COLOURS: Partial<Record<Standing, Colour>> = {
  waiting: "yellow",
  finished: "green",
  error: "red",
  limit: "red",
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
      const sessions = (await listSessions(await connect(dataDir))).filter((it) => all || standingOf(it) !== "ended");
      const ordered = [...new Set([...needsYou(sessions) as PlacedSession[], ...sessions])];
      if (json) printJson(ordered);
      else if (ordered.length === 0) console.log("No sessions. Start one in a repository with `arboretum new`.");
      else {
        const { printTable } = await import("./table.ts");
        printTable([{ cells: ["ID", "STATE", "WHERE", "WHAT"], colour: "dim" }, ...ordered.map(rowOf)]);
      }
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
