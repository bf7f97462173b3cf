// The standing permissions that agents have in a repository and in its worktrees.

import type { AllowRule, AllowRules } from "../../protocol/controls.ts";
import type { RuleStore } from "../agents/adapter.ts";
import type { AgentCatalog } from "../agents/catalog.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Dependencies } from "./dependencies.ts";

type Services = Pick<Dependencies, "repos" | "worktrees"> & {
  sessions: { catalog: AgentCatalog };
};

export async function listRules(services: Services, repoId: string): Promise<AllowRules> {
  const result: AllowRules = { items: [], problems: [] };
  for (const { id: agent, rules } of services.sessions.catalog.adapters) {
    for (const [worktreeId, path] of checkoutsOf(services, repoId)) {
      const found = await rules?.list(path).catch((error: unknown) => void result.problems.push(messageOf(error)));
      result.items.push(...found?.map((rule) => ({ agent, rule, worktreeId })) ?? []);
    }
  }
  return result;
}

/** Removing a rule that is gone, or adding one that is there, does nothing. */
export async function editRule(
  services: Services,
  repoId: string,
  edit: keyof Pick<RuleStore, "add" | "remove">,
  { agent, rule, worktreeId }: AllowRule,
): Promise<void> {
  const path = checkoutsOf(services, repoId).get(worktreeId);
  const { rules } = services.sessions.catalog.adapter(agent);
  if (!path) throw new Refusal("not_found", `Cannot ${edit} the rule: the repository has no such worktree`);
  if (!rules) throw new Refusal("invalid", `Cannot ${edit} the rule: ${agent} has none`);
  await rules[edit](path, rule);
}

/** By worktree. The main checkout is under null, since its rules hold everywhere. */
function checkoutsOf({ repos, worktrees }: Services, repoId: string): Map<string | null, string> {
  const linked = worktrees.list().filter((it) => it.repoId === repoId && !it.main);
  return new Map<string | null, string>([
    [null, repos.tracker(repoId).record.path],
    ...linked.map(({ id, path }) => [id, path] as const),
  ]);
}
