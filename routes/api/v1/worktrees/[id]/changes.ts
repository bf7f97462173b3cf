import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";
import { largeJson } from "../../../../(_http)/large_json.ts";
import { SCOPE_FIELDS } from "../../../../(_http)/scope.ts";

export const handler: Handlers = define.handlers({
  async GET({ url, params, state: { daemon: { review } } }) {
    const { since, ...scope } = readQuery(url, v.object({ ...SCOPE_FIELDS, since: v.optional(Name) }));
    const { files, ...rest } = await review.changesSince(params.id, since, scope);
    return largeJson("files", files, rest);
  },
});
