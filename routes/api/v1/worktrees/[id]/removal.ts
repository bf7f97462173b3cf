import { Refusal } from "../../../../../core/platform/refusal.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET({ params, state }) {
    const removal = state.daemon.worktrees.removals.find(params.id);
    if (!removal) throw new Refusal("not_found", `Arboretum has not removed a worktree "${params.id}"`);
    return Response.json(removal);
  },
});
