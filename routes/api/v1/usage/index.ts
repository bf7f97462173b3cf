import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { readJson } from "../../../(_http)/body.ts";

const Body = v.object({ autoContinue: v.boolean() });

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json(state.daemon.usage.state),
  async PATCH({ req, state: { daemon } }) {
    await daemon.usage.configure(await readJson(req, Body));
    return Response.json(daemon.usage.state);
  },
});
