import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import type { NewSubscription } from "../../../../protocol/push.ts";
import { readJson } from "../../../(_http)/body.ts";

const key = v.pipe(v.string(), v.maxLength(200));
const Body: v.GenericSchema<NewSubscription> = v.object({
  endpoint: v.pipe(v.string(), v.maxLength(4096)),
  keys: v.object({ p256dh: key, auth: key }),
});

export const handler: Handlers = define.handlers({
  async POST({ req, state: { daemon: { push }, device } }) {
    await push.subscriptions.add(device.id, await readJson(req, Body), req.headers.get("origin"));
    return Response.json(push.subscriptions.settings(device.id), { status: 201 });
  },
  async DELETE({ state: { daemon: { push }, device } }) {
    await push.subscriptions.removeOf(device.id);
    return Response.json(push.subscriptions.settings(device.id));
  },
});
