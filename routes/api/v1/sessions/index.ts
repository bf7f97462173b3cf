import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { Cols, Rows } from "../../../../protocol/client_messages.ts";
import type { NewSession } from "../../../../protocol/sessions.ts";
import { readJson } from "../../../(_http)/body.ts";
import { Name, UploadIds } from "../../../(_http)/fields.ts";

const Body: v.GenericSchema<NewSession> = v.object({
  command: Name,
  cwd: v.optional(Name),
  worktreeId: v.optional(Name),
  prompt: v.optional(v.string()),
  images: UploadIds,
  files: UploadIds,
  permissionMode: v.optional(Name),
  model: v.optional(Name),
  effort: v.optional(Name),
  resume: v.optional(Name),
  fork: v.optional(v.boolean()),
  takeOver: v.optional(v.boolean()),
  cols: v.optional(Cols),
  rows: v.optional(Rows),
});

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json({ items: state.daemon.sessions.list() }),
  POST: async ({ req, state }) =>
    Response.json(await state.daemon.sessions.create(await readJson(req, Body), state.requestId), { status: 201 }),
});
