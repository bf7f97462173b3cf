import * as v from "valibot";
import { completePath } from "../../../core/repos/directories.ts";
import { define, type Handlers } from "../../../host/define.ts";
import { readQuery } from "../../(_http)/body.ts";
import { Name } from "../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async GET({ url, state }) {
    const { path } = readQuery(url, v.object({ path: v.optional(Name, "~") }));
    return Response.json(await completePath(path, state.daemon.options.home));
  },
});
