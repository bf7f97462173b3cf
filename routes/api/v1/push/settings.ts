import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import type { PushPreferences } from "../../../../protocol/push.ts";
import { readJson } from "../../../(_http)/body.ts";

const flag = v.optional(v.boolean());
const Body: v.GenericSchema<Partial<PushPreferences>> = v.object({
  waiting: flag,
  finished: flag,
  error: flag,
  died: flag,
  details: flag,
});

export const handler: Handlers = define.handlers({
  GET: ({ state: { daemon: { push }, device } }) => Response.json(push.subscriptions.settings(device.id)),
  async PATCH({ req, state: { daemon: { push }, device } }) {
    await push.subscriptions.prefer(device.id, await readJson(req, Body));
    return Response.json(push.subscriptions.settings(device.id));
  },
});
