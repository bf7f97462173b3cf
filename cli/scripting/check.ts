// `arboretum check`

import { Command } from "commander";
import type { CheckReport } from "../../protocol/check_report.ts";
import { makeVisible } from "../../protocol/visible.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { printJson } from "../output.ts";
import type { Settings } from "../settings.ts";
import { connectToTasks, TASK_HELP } from "./tasks.ts";
import { EXIT, timeoutOption, waitFor } from "./waiting.ts";

export function checkCommand(): Command {
  return new Command("check")
    .description("run the repository's check on a task, and wait for its verdict")
    .argument("[task]", TASK_HELP)
    .addOption(timeoutOption())
    .option("--json", "print the result as JSON")
    .action(
      async (name: string | undefined, { dataDir, json, timeout }: Settings & { json?: boolean; timeout?: number }) => {
        const { api, tasks: [{ id }] } = await connectToTasks(dataDir, [name]);
        await api.post(`/worktrees/${id}/check`);
        const report = await waitFor(async () => {
          const state = (await api.get<Worktree>(`/worktrees/${id}`)).check?.state;
          return state === "queued" || state === "running"
            ? undefined
            : await api.get<CheckReport>(`/worktrees/${id}/check`);
        }, { timeout });
        Deno.exitCode = report.state === "passed"
          ? EXIT.done
          : report.state === "failed"
          ? EXIT.failed
          : EXIT.needsUser;
        if (json) printJson(report);
        else console.log(makeVisible(report.output + verdictOf(report)));
      },
    );
}

function verdictOf({ state, error, changedFiles }: CheckReport): string {
  if (state === "stale") return `No verdict: files changed while it ran. ${changedFiles.join(", ")}`;
  return state === "passed" ? "The check passed." : `${error ?? "The check was stopped"}.`;
}
