import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

const Query = v.object({ path: Name, cursor: v.optional(v.pipe(v.string(), v.digits()), "0") });

export const handler: Handlers = define.handlers({
  async GET({ url, params, state }) {
    const { path, cursor } = readQuery(url, Query);
    return Response.json(await state.daemon.review.diff(params.id, path, Number(cursor)));
  },
});
