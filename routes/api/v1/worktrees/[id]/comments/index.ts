import * as v from "valibot";
import { define, type Handlers } from "../../../../../../host/define.ts";
import type { NewComment } from "../../../../../../protocol/changes.ts";
import { AnchorBody } from "../../../../../(_http)/anchor.ts";
import { readJson } from "../../../../../(_http)/body.ts";
import { Name, Text } from "../../../../../(_http)/fields.ts";

const Body: v.GenericSchema<NewComment> = v.intersect([
  AnchorBody,
  v.object({ text: v.pipe(Text, v.nonEmpty("it is blank")), author: v.optional(Name) }),
]);

export const handler: Handlers = define.handlers({
  POST: async ({ req, params, state }) =>
    Response.json(await state.daemon.review.comments.add(params.id, await readJson(req, Body)), {
      status: 201,
    }),
});
