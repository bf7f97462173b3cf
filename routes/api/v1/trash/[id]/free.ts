import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { FoldersToFree } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { paths } = await readJson(req, FoldersToFree);
    return Response.json(await state.daemon.trash.free(params.id, paths));
  },
});
