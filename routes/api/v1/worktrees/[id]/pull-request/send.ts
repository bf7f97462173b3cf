import * as v from "valibot";
import { handOver } from "../../../../../../core/forge/hand_over.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";
import { readJson } from "../../../../../(_http)/body.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { kind } = await readJson(req, v.object({ kind: v.picklist(["ci", "review"]) }));
    return Response.json(await handOver(state.daemon, params.id, kind));
  },
});
