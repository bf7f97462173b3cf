// `arboretum land`

import { Command, Option } from "commander";
import { Refusal } from "../../core/platform/refusal.ts";
import type { LandMethod } from "../../protocol/changes.ts";
import { hasEnded, type NewLandings, type QueuedLanding } from "../../protocol/landings.ts";
import type { Api, List } from "../../protocol/rest.ts";
import { oneLine, printJson } from "../output.ts";
import type { PlacedWorktree } from "../sessions.ts";
import type { Settings } from "../settings.ts";
import { connectToTasks, TASK_HELP } from "./tasks.ts";
import { EXIT, timeoutOption, waitFor } from "./waiting.ts";

interface Flags extends Settings {
  method?: LandMethod;
  message?: string;
  seen?: string;
  fix: boolean;
  wait: boolean;
  timeout?: number;
  json?: boolean;
}

export function landCommand(): Command {
  return new Command("land")
    .description("put tasks in the landing queue, in this order, and wait until each has landed or needs you")
    .argument("[task...]", TASK_HELP)
    .addOption(
      new Option("--method <method>", "squash, unless you choose").choices(["squash", "merge", "fast-forward"]),
    )
    .option("-m, --message <message>", "for the squash or merge commit of one task")
    .option("--seen <version>", "land one task only if its work is still as `arboretum diff` showed it")
    .option("--no-fix", "send no conflict and no failed check back to the agent")
    .option("--no-wait", "return once they have joined")
    .addOption(timeoutOption())
    .option("--json", "print the landings as JSON")
    .action(async (names: string[], flags: Flags) => {
      if (names.length > 1 && (flags.seen ?? flags.message) !== undefined) {
        throw new Refusal("invalid", "Cannot land several tasks with --seen or --message: each is about one task");
      }
      const { api, tasks } = await connectToTasks(flags.dataDir, names);
      const joined = await join(api, tasks, flags);
      const landings = flags.wait ? await untilAtRest(api, joined, flags) : joined;
      if (flags.wait) Deno.exitCode = Math.max(...landings.map(statusOf));
      if (flags.json) return printJson(landings);
      for (const { name, state, target, commit, reason } of landings) {
        const outcome = commit ? `landed on ${target} as ${commit.slice(0, 7)}` : state.replace("_", " ");
        console.log(oneLine(`${name}: ${outcome}. ${reason ?? ""}`));
      }
    });
}

async function join(
  api: Api,
  tasks: PlacedWorktree[],
  { method, message, seen, fix }: Flags,
): Promise<QueuedLanding[]> {
  const joined: QueuedLanding[] = [];
  for (const [repoId, all] of Map.groupBy(tasks, ({ repoId }) => repoId)) {
    const worktreeIds = all.map(({ id }) => id);
    const forEach = (value?: string): Record<string, string> | undefined =>
      value === undefined ? undefined : Object.fromEntries(worktreeIds.map((id) => [id, value]));
    const request: NewLandings = { worktreeIds, method, fix, versions: forEach(seen), messages: forEach(message) };
    joined.push(...(await api.post<List<QueuedLanding>>(`/repos/${repoId}/landings`, request)).items);
  }
  return joined;
}

function untilAtRest(api: Api, joined: QueuedLanding[], { timeout }: Flags): Promise<QueuedLanding[]> {
  const repoIds = [...new Set(joined.map(({ repoId }) => repoId))];
  return waitFor(async () => {
    const lists = await Promise.all(repoIds.map((id) => api.get<List<QueuedLanding>>(`/repos/${id}/landings`)));
    const all = lists.flatMap(({ items }) => items);
    const ours = joined.flatMap(({ id }) => all.find((it) => it.id === id) ?? []);
    const paused = all.filter(({ state, needsUser }) => state === "waiting" && needsUser);
    const isAtRest = (it: QueuedLanding): boolean =>
      hasEnded(it) || it.state === "needs_review" ||
      (it.state === "waiting" && paused.some(({ repoId, target }) => repoId === it.repoId && target === it.target));
    return ours.every(isAtRest) ? ours : undefined;
  }, { topics: repoIds.map((id) => `landings:${id}` as const), timeout });
}

function statusOf(landing: QueuedLanding): number {
  if (landing.state === "landed") return landing.needsUser ? EXIT.needsUser : EXIT.done;
  return hasEnded(landing) ? EXIT.failed : EXIT.needsUser;
}
