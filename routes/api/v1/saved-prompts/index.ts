import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { readJson } from "../../../(_http)/body.ts";
import { Text } from "../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json({ items: state.daemon.savedPrompts.list() }),
  async POST({ req, state }) {
    const { text } = await readJson(req, v.object({ text: Text }));
    return Response.json(await state.daemon.savedPrompts.save(text), { status: 201 });
  },
});
