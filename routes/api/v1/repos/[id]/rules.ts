import * as v from "valibot";
import { editRule, listRules } from "../../../../../core/worktrees/allow_rules.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { AllowRule } from "../../../../../protocol/controls.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

const Rule: v.GenericSchema<unknown, AllowRule> = v.object({
  agent: Name,
  rule: v.pipe(v.string(), v.nonEmpty()),
  worktreeId: v.nullish(Name, null),
});

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await listRules(state.daemon, params.id)),
  async PATCH({ req, params, state: { daemon } }) {
    const { remove, add } = await readJson(req, v.object({ remove: v.optional(Rule), add: v.optional(Rule) }));
    if (remove) await editRule(daemon, params.id, "remove", remove);
    if (add) await editRule(daemon, params.id, "add", add);
    return Response.json(await listRules(daemon, params.id));
  },
});
