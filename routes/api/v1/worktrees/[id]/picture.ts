import * as v from "valibot";
import { pictureOnDisk } from "../../../../../core/worktrees/review/browse.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";
import { SCOPE_FIELDS } from "../../../../(_http)/scope.ts";

const Query = v.object({ ...SCOPE_FIELDS, path: Name, side: v.optional(v.picklist(["old", "new"])) });

export const handler: Handlers = define.handlers({
  async GET({ url, params: { id }, state: { daemon: { review, worktrees } } }) {
    const { path, side, ...scope } = readQuery(url, Query);
    const { bytes, format } = side
      ? await review.picture(id, path, side, scope)
      : await pictureOnDisk(await worktrees.inspect(id, { thorough: false }), path);
    return new Response(bytes, { headers: { "content-type": `image/${format}` } });
  },
});
