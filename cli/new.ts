// `arboretum new`

import { Command } from "commander";
import type { SessionSummary } from "../protocol/sessions.ts";
import type { NewTask, Repo, Task } from "../protocol/worktrees.ts";
import { type AttachFlags, detachKeyOption, hasTerminal } from "./attach.ts";
import { connect } from "./control.ts";
import { oneLine } from "./output.ts";
import type { Settings } from "./settings.ts";

interface Flags extends Settings, AttachFlags, Pick<NewTask, "base" | "permissionMode"> {
  detach?: boolean;
}

export function newCommand(): Command {
  return new Command("new")
    .description("start Claude on a new worktree of this repository, and attach to it")
    .argument("[branch]", "named after the prompt when left out")
    .argument("[prompt...]", "Claude's first prompt")
    .option("--base <branch>", "what to branch from (default: the repository's default branch)")
    .option("--permission-mode <mode>", "such as plan or acceptEdits")
    .option("-d, --detach", "print the session's id, and do not attach")
    .addOption(detachKeyOption())
    .action(start);
}

async function start(first: string = "", rest: string[], flags: Flags): Promise<void> {
  const { dataDir, base, permissionMode } = flags;
  // No branch has a space in its name.
  const [branch, ...words] = /\s/.test(first) ? ["", first, ...rest] : [first, ...rest];
  const attaches = !flags.detach && hasTerminal();
  const size = attaches ? (await import("./terminal/local.ts")).terminalSize() : {};
  const path = Deno.cwd();

  const api = await connect(dataDir);
  const repo = await api.post<Repo>("/repos", { path });
  const request: NewTask = { repoId: repo.id, branch, base, prompt: words.join(" "), permissionMode, ...size };
  const { worktree, sessionId } = await api.post<Task>("/tasks", request);
  console.error(oneLine(`Created ${worktree.branch} in ${worktree.path}`));
  const id = sessionId ?? await (await import("./setup.ts")).followSetup(api, worktree);

  if (!attaches) return console.log(id);
  const { attach } = await import("./terminal/relay.ts");
  await attach(await api.get<SessionSummary>(`/sessions/${id}`), flags.detachKey);
}
