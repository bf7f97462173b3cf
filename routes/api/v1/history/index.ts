import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { readQuery } from "../../../(_http)/body.ts";

const words = v.optional(v.pipe(v.string(), v.maxLength(1000)));
const Query = v.object({ q: words, cursor: words, cached: v.optional(v.pipe(v.string(), v.parseBoolean())) });

export const handler: Handlers = define.handlers({
  async GET({ url, state: { daemon } }) {
    return Response.json(await daemon.history.list(readQuery(url, Query), daemon.sessions));
  },
});
