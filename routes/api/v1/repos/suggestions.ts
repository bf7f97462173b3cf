import { suggestRepositories } from "../../../../core/repos/directories.ts";
import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ state: { daemon } }) =>
    Response.json({ items: await suggestRepositories(daemon.history.recentDirectories(), daemon.repos) }),
});
