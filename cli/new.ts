// `arboretum new`

import { relative } from "node:path";
import { Command } from "commander";
import { agentName, DEFAULT_AGENT } from "../protocol/agents.ts";
import { isWithin } from "../core/platform/paths.ts";
import type { DaemonInfo } from "../protocol/daemon.ts";
import type { Proposal } from "../protocol/proposal.ts";
import { type Api, ApiError, type List } from "../protocol/rest.ts";
import type { SessionSummary } from "../protocol/sessions.ts";
import type { NewTask, Repo, Task, Worktree } from "../protocol/worktrees.ts";
import { type AttachFlags, detachKeyOption, hasTerminal } from "./attach.ts";
import { connect } from "./control.ts";
import { oneLine } from "./output.ts";
import { named } from "./scripting/tasks.ts";
import { listWork } from "./sessions.ts";
import type { Settings } from "./settings.ts";

interface Flags
  extends Settings, AttachFlags, Pick<NewTask, "agent" | "base" | "folder" | "permissionMode" | "model" | "effort"> {
  detach?: boolean;
  later?: boolean;
  after?: string;
}

type Started = Task & { note?: string };

export function newCommand(): Command {
  return new Command("new")
    .description("start an agent on a new worktree of this repository, and attach to it")
    .argument("[branch]", "named after the prompt when left out")
    .argument("[prompt...]", "the agent's first prompt")
    .option("--base <branch>", "what to branch from (default: the repository's default branch)")
    .option(
      "--folder <path>",
      "where the agent starts, from the top of the repository (default: the folder you are in)",
    )
    .option("--permission-mode <mode>", "such as plan or acceptEdits")
    .option("--agent <id>", "such as codex, or one from the config file (default: claude)")
    .option("--model <model>", "such as sonnet, for this task only")
    .option("--effort <level>", "such as low or high, for this task only")
    .option("--later", "put it in the backlog, to start when a slot is free")
    .option("--after <task>", "put it in the backlog, to start when that task has landed")
    .option("-d, --detach", "print the session's id, and do not attach")
    .addOption(detachKeyOption())
    .action(start);
}

async function start(first: string = "", rest: string[], flags: Flags): Promise<void> {
  const { dataDir, agent, base, permissionMode, model, effort } = flags;
  // No branch has a space in its name.
  const [branch, ...words] = /\s/.test(first) ? ["", first, ...rest] : [first, ...rest];
  const attaches = !flags.detach && hasTerminal();
  const size = attaches ? (await import("./terminal/local.ts")).terminalSize() : {};
  const path = Deno.cwd();

  const api = await connect(dataDir);
  const known = await api.get<List<Repo>>("/repos");
  const repo = await api.post<Repo>("/repos", { path });
  const after = flags.after &&
    named((await listWork(api)).worktrees.filter((it) => it.repoId === repo.id), flags.after).id;
  const timing: Pick<NewTask, "when" | "after"> = flags.later || after ? { when: "slot", after } : {};
  const prompt = words.join(" ");
  const request: NewTask = {
    repoId: repo.id,
    agent,
    branch,
    base,
    prompt,
    permissionMode,
    model,
    effort,
    ...size,
    ...timing,
  };
  const { worktree, sessionId, note }: Started = flags.folder === undefined
    ? await startInSameFolder(api, request, path)
    : await api.post<Task>("/tasks", { ...request, folder: flags.folder });
  console.error(oneLine(`Created ${worktree.branch} in ${worktree.path}`));
  if (worktree.folder) console.error(oneLine(`${agentName(agent ?? DEFAULT_AGENT)} starts in ${worktree.folder}`));
  else if (note) console.error(oneLine(note));
  if (!known.items.some(({ id }) => id === repo.id)) await mentionProposal(api, repo);
  if (timing.when) return console.error("It is in the backlog");
  const id = sessionId ?? await (await import("./setup.ts")).followSetup(api, worktree);

  if (!attaches) return console.log(id);
  const { attach } = await import("./terminal/relay.ts");
  await attach(await api.get<SessionSummary>(`/sessions/${id}`), flags.detachKey);
}

/** The new worktree may lack the folder that the user is in, such as one that git ignores. It then starts at the top. */
async function startInSameFolder(api: Api, request: NewTask, cwd: string): Promise<Started> {
  const { items } = await api.get<List<Worktree>>("/worktrees");
  const [folder] = items.filter(({ repoId, path }) => repoId === request.repoId && isWithin(cwd, path))
    .map(({ path }) => relative(path, cwd)).sort((a, b) => a.length - b.length);
  try {
    return await api.post<Task>("/tasks", { ...request, folder });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "no_folder")) throw error;
    const note = `The new worktree has no folder "${folder}", so the agent starts at its top`;
    return { ...await api.post<Task>("/tasks", request), note };
  }
}

async function mentionProposal(api: Api, { id }: Repo): Promise<void> {
  const proposal = await api.get<Proposal>(`/repos/${id}/proposal`).catch(() => undefined);
  if (Object.keys(proposal?.settings ?? {}).length === 0) return;
  const { url } = await api.get<DaemonInfo>("/daemon");
  console.error(`Arboretum can propose settings for this repository, such as its setup, at ${url}/repos/${id}`);
}
