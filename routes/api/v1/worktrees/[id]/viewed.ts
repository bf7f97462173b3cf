import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";
import { SCOPE_FIELDS } from "../../../../(_http)/scope.ts";

const Body = v.object({ ...SCOPE_FIELDS, path: Name, version: Name, viewed: v.boolean() });

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { path, version, viewed, ...scope } = await readJson(req, Body);
    await state.daemon.review.markViewed(params.id, { path, version }, viewed, scope);
    return Response.json({});
  },
});
