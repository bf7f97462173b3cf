import * as v from "valibot";
import { define, type Handlers } from "../../../host/define.ts";
import { MAX_FILE_BYTES } from "../../../protocol/limits.ts";
import { readBytes, readQuery } from "../../(_http)/body.ts";
import { Name } from "../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, url, state }) {
    const { name } = readQuery(url, v.object({ name: Name }));
    const id = await state.daemon.uploads.add(name, await readBytes(req, MAX_FILE_BYTES));
    return Response.json({ id }, { status: 201 });
  },
});
