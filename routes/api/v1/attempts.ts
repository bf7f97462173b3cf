import * as v from "valibot";
import { startAttempts } from "../../../core/backlog/attempts.ts";
import { define, type Handlers } from "../../../host/define.ts";
import { MAX_ATTEMPTS } from "../../../protocol/attempts.ts";
import type { NewAttempts } from "../../../protocol/worktrees.ts";
import { readJson } from "../../(_http)/body.ts";
import { TASK_FIELDS } from "../../(_http)/task_fields.ts";

const Body: v.GenericSchema<NewAttempts> = v.object({
  ...TASK_FIELDS,
  attempts: v.pipe(v.array(v.object({ model: TASK_FIELDS.model })), v.minLength(2), v.maxLength(MAX_ATTEMPTS)),
});

export const handler: Handlers = define.handlers({
  async POST({ req, state: { daemon, requestId } }) {
    return Response.json({ items: await startAttempts(daemon, await readJson(req, Body), requestId) }, { status: 201 });
  },
});
