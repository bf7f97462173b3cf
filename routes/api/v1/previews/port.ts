import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { readJson } from "../../../(_http)/body.ts";
import { Name, Port } from "../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, state }) {
    const { worktreeId, port } = await readJson(req, v.object({ worktreeId: Name, port: v.optional(Port) }));
    return Response.json(await state.daemon.previews.choosePort(worktreeId, port));
  },
});
