import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";
import { largeJson } from "../../../../(_http)/large_json.ts";

export const handler: Handlers = define.handlers({
  async GET({ url, params, state: { daemon: { review } } }) {
    const { since } = readQuery(url, v.object({ since: v.optional(Name) }));
    const { files, ...rest } = await review.changesSince(params.id, since);
    return largeJson("files", files, rest);
  },
});
