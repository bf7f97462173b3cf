import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { OptionsPlace } from "../../../../../protocol/controls.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

const Query: v.GenericSchema<OptionsPlace> = v.object({ repoId: v.optional(Name), sessionId: v.optional(Name) });

export const handler: Handlers = define.handlers({
  async GET({ url, params, state: { daemon } }) {
    const { repoId, sessionId } = readQuery(url, Query);
    const cwd = sessionId ? daemon.sessions.get(sessionId).cwd : repoId && daemon.repos.tracker(repoId).record.path;
    return Response.json(await daemon.sessions.catalog.options(params.id, cwd || daemon.options.home));
  },
});
