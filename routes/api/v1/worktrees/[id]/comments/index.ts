import * as v from "valibot";
import { define, type Handlers } from "../../../../../../host/define.ts";
import type { NewComment } from "../../../../../../protocol/changes.ts";
import { readJson } from "../../../../../(_http)/body.ts";
import { Name, Text } from "../../../../../(_http)/fields.ts";

const Body: v.GenericSchema<NewComment> = v.object({
  path: Name,
  side: v.picklist(["old", "new"]),
  line: v.pipe(v.number(), v.integer(), v.minValue(1)),
  quote: v.pipe(v.string(), v.maxLength(4096)),
  text: v.pipe(Text, v.nonEmpty("it is blank")),
});

export const handler: Handlers = define.handlers({
  POST: async ({ req, params, state }) =>
    Response.json(await state.daemon.review.addComment(params.id, await readJson(req, Body)), {
      status: 201,
    }),
});
