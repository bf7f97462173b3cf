import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { LineRange } from "../../../../../protocol/changes.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";
import { SCOPE_FIELDS } from "../../../../(_http)/scope.ts";

const Ranges = v.pipe(
  Name,
  v.regex(/^(\d+-\d+(,|$))*$/, "it is not a list of line ranges, such as 1-20,45-60"),
  v.transform((text) => Array.from(text.matchAll(/(\d+)-(\d+)/g), (it): LineRange => [Number(it[1]), Number(it[2])])),
);

const Query = v.object({
  ...SCOPE_FIELDS,
  path: Name,
  cursor: v.optional(v.pipe(v.string(), v.digits()), "0"),
  ignoreWhitespace: v.optional(v.pipe(v.picklist(["true", "false"]), v.transform((text) => text === "true"))),
  reveal: v.optional(Ranges),
});

export const handler: Handlers = define.handlers({
  async GET({ url, params, state }) {
    const { path, cursor, ...options } = readQuery(url, Query);
    return Response.json(await state.daemon.review.diff(params.id, path, Number(cursor), options));
  },
});
