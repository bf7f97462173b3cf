import { define, type Handlers } from "../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST({ params, state: { daemon } }) {
    daemon.checks.dismiss(daemon.worktrees.get(params.id).id);
    return Response.json({});
  },
});
