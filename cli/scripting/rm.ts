// `arboretum rm`

import { Command } from "commander";
import type { Removal } from "../../protocol/trash.ts";
import { makeVisible } from "../../protocol/visible.ts";
import { oneLine, printJson } from "../output.ts";
import type { Settings } from "../settings.ts";
import { connectToTasks, nameOf, TASK_HELP } from "./tasks.ts";

export function rmCommand(): Command {
  return new Command("rm")
    .description("move a task's worktree to the trash, and end its idle session")
    .argument("<task>", TASK_HELP)
    .option("-f, --force", "also with unlanded work or a busy session. The trash keeps the work")
    .option("--json", "print the result as JSON")
    .action(async (name: string, { dataDir, force = false, json }: Settings & { force?: boolean; json?: boolean }) => {
      const { api, tasks: [task] } = await connectToTasks(dataDir, [name]);
      const removal = await api.delete<Removal>(`/worktrees/${task.id}?endIdle=true&force=${force}`);
      if (json) return printJson(removal);
      if (removal.warning) console.error(makeVisible(removal.warning));
      console.log(oneLine(`Moved ${nameOf(task)} to the trash.`));
    });
}
