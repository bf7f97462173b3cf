// Sessions as the command line names them: by the start of an id, or by a branch.

import { isAgent } from "../protocol/agents.ts";
import { Refusal } from "../core/platform/refusal.ts";
import { type Machine, machinePrefix } from "../protocol/machines.ts";
import type { Api, List } from "../protocol/rest.ts";
import type { SessionSummary } from "../protocol/sessions.ts";
import { onMachine } from "../protocol/standing.ts";
import type { Repo, Worktree } from "../protocol/worktrees.ts";

export const SESSION_HELP = "the start of its id, its branch, or repository/branch";

export interface PlacedSession extends SessionSummary {
  repo: string | null;
  branch: string | null;
}

export function shortId(id: string): string {
  return id.slice(0, 8);
}

export function placeOf(
  { repo, branch, cwd, machine }: Pick<PlacedSession, "repo" | "branch" | "cwd" | "machine">,
): string {
  return onMachine(machine, branch ? `${repo}/${branch}` : cwd);
}

export interface PlacedWorktree extends Worktree {
  repo: string | null;
}

interface Work {
  sessions: PlacedSession[];
  worktrees: PlacedWorktree[];
}

/** With that of every other machine that is online. */
export async function listAllWork(api: Api): Promise<Work> {
  const { items } = await api.get<List<Machine>>("/machines");
  const others = items.filter(({ state }) => state === "online").map(({ name }) => listWork(api, name).catch(() => []));
  const all = (await Promise.all([listWork(api), ...others])).flat();
  return { sessions: all.flatMap(({ sessions }) => sessions), worktrees: all.flatMap(({ worktrees }) => worktrees) };
}

export async function listWork(api: Api, machine?: string): Promise<Work> {
  const prefix = machinePrefix(machine);
  const [sessions, { items }, repos] = await Promise.all([
    api.get<List<SessionSummary>>(`${prefix}/sessions`),
    api.get<List<Worktree>>(`${prefix}/worktrees`),
    api.get<List<Repo>>(`${prefix}/repos`),
  ]);
  const worktrees = items.map((it) => ({
    ...it,
    machine,
    repo: repos.items.find(({ id }) => id === it.repoId)?.name ?? null,
  }));
  const placed = sessions.items.map((session) => {
    const { repo = null, branch = null } = worktrees.find(({ id }) => id === session.worktreeId) ?? {};
    return { ...session, machine, repo, branch };
  });
  return { sessions: placed, worktrees };
}

/**
 * A name that fits several live sessions is refused, since a guess could type into or end the wrong one.
 * Unless `strict`, a branch that has both Claude and shells means its Claude.
 */
export async function findSession(api: Api, name: string, { strict = false } = {}): Promise<PlacedSession> {
  const { sessions } = await listWork(api);
  const onBranch = sessions.filter((it) => it.branch && (it.branch === name || placeOf(it) === name));
  const named = onBranch.length > 0 ? onBranch : sessions.filter(({ id }) => name !== "" && id.startsWith(name));
  const live = named.filter(({ status }) => status !== "exited");
  const isOneWorktree = onBranch.length > 0 && new Set(live.map(({ worktreeId }) => worktreeId)).size === 1;
  const agents = live.filter(({ command }) => isAgent(command));
  const fits = !strict && isOneWorktree && agents.length > 0 ? agents : live;
  if (fits.length > 1) {
    const choices = fits.map((it) => `\n  ${shortId(it.id)}  ${it.command} in ${placeOf(it)}`).join("");
    throw new Refusal("conflict", `"${name}" fits ${fits.length} sessions. Name one by its id:${choices}`);
  }
  const session = fits[0] ?? named.at(-1);
  if (!session) throw new Refusal("not_found", `No session has the id or branch "${name}". See \`arboretum ls\``);
  return session;
}
