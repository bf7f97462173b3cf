import * as v from "valibot";
import { cancelAutoMerge, merge, mergeOptions } from "../../../../../../core/forge/merge.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";
import type { MergeRequest } from "../../../../../../protocol/pull_requests.ts";
import { readJson } from "../../../../../(_http)/body.ts";

const Body: v.GenericSchema<MergeRequest> = v.object({
  head: v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/, "it is not the whole id of a commit")),
  method: v.optional(v.picklist(["squash", "merge", "rebase"])),
  auto: v.optional(v.boolean()),
});

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await mergeOptions(state.daemon, params.id)),
  POST: async ({ req, params, state }) =>
    Response.json(await merge(state.daemon, params.id, await readJson(req, Body))),
  DELETE: async ({ params, state }) => Response.json(await cancelAutoMerge(state.daemon, params.id)),
});
