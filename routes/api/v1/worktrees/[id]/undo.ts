import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { undoId } = await readJson(req, v.object({ undoId: Name }));
    return Response.json(await state.daemon.undos.undo(params.id, undoId));
  },
});
