import * as v from "valibot";
import { openPullRequest } from "../../../../../../core/forge/open.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";
import type { NewPullRequest } from "../../../../../../protocol/pull_requests.ts";
import { readJson } from "../../../../../(_http)/body.ts";
import { Name } from "../../../../../(_http)/fields.ts";

/** The lengths are GitHub's limits. */
const Body: v.GenericSchema<NewPullRequest> = v.object({
  title: v.pipe(Name, v.trim(), v.nonEmpty("it is blank"), v.maxLength(256, "it is longer than 256 characters")),
  body: v.optional(v.pipe(v.string(), v.maxLength(65_536, "it is longer than 65,536 characters"))),
  draft: v.optional(v.boolean()),
  commit: v.optional(v.boolean()),
  version: v.optional(Name),
});

export const handler: Handlers = define.handlers({
  GET: async ({ params: { id }, state: { daemon: { pullRequests } } }) =>
    Response.json(await pullRequests.withCurrent(id, () => pullRequests.shown(id))),
  POST: async ({ req, params, state }) =>
    Response.json(await openPullRequest(state.daemon, params.id, await readJson(req, Body)), { status: 201 }),
});
