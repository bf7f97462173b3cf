// `arboretum diff`

import { Command } from "commander";
import { type Changes, type DiffLine, type DiffPage, type FileChange, queryOf } from "../../protocol/changes.ts";
import type { Api } from "../../protocol/rest.ts";
import { makeVisible } from "../../protocol/visible.ts";
import { type Colour, paint, printJson } from "../output.ts";
import type { Settings } from "../settings.ts";
import { connectToTasks, TASK_HELP } from "./tasks.ts";

const LOOKS: Record<DiffLine["kind"], [sign: string, colour?: Colour]> = {
  hunk: ["@@ ", "dim"],
  context: [" "],
  added: ["+", "green"],
  removed: ["-", "red"],
  note: ["\\ ", "dim"],
};

type Flags = Settings & { unreviewed?: boolean; stat?: boolean; json?: boolean };

export function diffCommand(): Command {
  return new Command("diff")
    .description("show what a task would land, uncommitted and untracked files included")
    .argument("[task]", TASK_HELP)
    .option("--unreviewed", "only what has changed since you last reviewed it, or chose to land it")
    .option("--stat", "only the files and their line counts")
    .option("--json", "print it as JSON, with the version that `land --seen` takes")
    .action(async (name: string | undefined, { dataDir, unreviewed, stat, json }: Flags) => {
      const { api, tasks: [{ id }] } = await connectToTasks(dataDir, [name]);
      const scope = unreviewed ? "unreviewed" : undefined;
      const changes = await api.get<Changes>(`/worktrees/${id}/changes${queryOf({ scope })}`);
      const files: (FileChange & { lines?: DiffLine[] })[] = [];
      for (const file of changes.files) {
        const lines = stat ? undefined : await linesOf(api, id, { path: file.path, scope });
        if (json) files.push({ ...file, lines });
        else print(file, lines);
      }
      if (json) printJson({ ...changes, files });
      else console.error(paint(`Version ${changes.version}`, "dim"));
    });
}

async function linesOf(api: Api, id: string, query: object): Promise<DiffLine[]> {
  const lines: DiffLine[] = [];
  for (let cursor: string | undefined = "0"; cursor;) {
    const page: DiffPage = await api.get(`/worktrees/${id}/diff${queryOf({ ...query, cursor })}`);
    lines.push(...page.items);
    cursor = page.next;
  }
  return lines;
}

function print({ path, oldPath, status, added, removed, content }: FileChange, lines: DiffLine[] = []): void {
  const name = oldPath && oldPath !== path ? `${oldPath} → ${path}` : path;
  const size = content === "text" ? `+${added} -${removed}` : content;
  console.log(paint(`${makeVisible(name).replaceAll("\n", "\\n")} (${status}, ${size})`, "yellow"));
  for (const [index, { kind, text }] of lines.entries()) {
    const [sign, colour] = LOOKS[kind];
    const start = kind === "hunk" ? `line ${lines[index + 1]?.new ?? lines[index + 1]?.old} ` : "";
    console.log(paint(sign + start + makeVisible(text), colour));
  }
}
