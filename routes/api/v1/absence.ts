import { define, type Handlers } from "../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json({ summary: state.daemon.absence.summary }),
  DELETE({ state }) {
    state.daemon.absence.dismiss();
    return Response.json({});
  },
});
