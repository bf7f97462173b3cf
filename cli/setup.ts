// Follows a new worktree's setup hook in the terminal, up to the start of Claude.

import { isAgent } from "../protocol/agents.ts";
import { Refusal } from "../core/platform/refusal.ts";
import type { DaemonInfo } from "../protocol/daemon.ts";
import type { Api, List } from "../protocol/rest.ts";
import type { SessionSummary } from "../protocol/sessions.ts";
import { makeVisible } from "../protocol/visible.ts";
import type { Hooks, SetupReport, Worktree } from "../protocol/worktrees.ts";
import { follow } from "./control.ts";

/** Resolves with the id of Claude's session. */
export async function followSetup(api: Api, { id, repoId }: Worktree): Promise<string> {
  const page = `${(await api.get<DaemonInfo>("/daemon")).url}/worktrees/${id}`;
  const held = (reason: string): Refusal => new Refusal("conflict", `${reason}. The task waits at ${page}`);

  using client = await follow();
  let changed = Promise.withResolvers<void>();
  client.watch(`setup:${id}`, () => changed.resolve());
  client.linkChanged.on(() => changed.resolve());
  let shown = "";
  while (true) {
    await changed.promise;
    changed = Promise.withResolvers();
    const { state, error, output, unapproved } = await api.get<SetupReport>(`/worktrees/${id}/setup`);
    // The last line of a running hook may yet be overwritten.
    const settled = state === "running" ? output.slice(0, output.lastIndexOf("\n") + 1) : output;
    const news = unseen(shown, settled);
    if (news) console.error(makeVisible(news.trimEnd()));
    shown = settled;

    if (state === "failed") throw held(error ?? "Setup failed");
    if (state === null) break;
    if (!unapproved) continue;
    if (!approves(unapproved)) throw held("The repository's hooks are not approved");
    await api.post(`/repos/${repoId}/approve`, unapproved);
  }
  const { items } = await api.get<List<SessionSummary>>("/sessions");
  const session = items.findLast(({ worktreeId, command }) => worktreeId === id && isAgent(command));
  if (!session) throw held("The agent did not start");
  return session.id;
}

/** Asks only at a terminal: `confirm` is false anywhere else. */
function approves(hooks: Hooks): boolean {
  for (const [name, script] of Object.entries(hooks)) {
    if (script) console.error(`The repository's ${name} hook:\n${makeVisible(script).replace(/^/gm, "    ")}`);
  }
  return confirm("Run these, now and for later worktrees?");
}

/** Both are the end of the same growing output, so `now` may have lost the start of `before`. */
function unseen(before: string, now: string): string {
  let start = 0;
  while (!now.startsWith(before.slice(start))) start++;
  return now.slice(before.length - start);
}
