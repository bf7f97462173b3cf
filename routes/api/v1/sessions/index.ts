import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { MAX_COLS, MAX_ROWS, MIN_COLS, MIN_ROWS } from "../../../../protocol/limits.ts";
import type { NewSession } from "../../../../protocol/sessions.ts";
import { readJson } from "../../../(_http)/body.ts";

const name = v.optional(v.pipe(v.string(), v.maxLength(4096), v.excludes("\0")));
const between = (min: number, max: number): v.GenericSchema<number | undefined> =>
  v.optional(v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max)));

const Body: v.GenericSchema<NewSession> = v.object({
  command: v.picklist(["claude", "shell", "bash"]),
  cwd: name,
  worktreeId: name,
  prompt: v.optional(v.string()),
  permissionMode: name,
  resume: name,
  fork: v.optional(v.boolean()),
  takeOver: v.optional(v.boolean()),
  cols: between(MIN_COLS, MAX_COLS),
  rows: between(MIN_ROWS, MAX_ROWS),
});

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json({ items: state.daemon.roster.list() }),
  POST: async ({ req, state }) =>
    Response.json(await state.daemon.roster.start(await readJson(req, Body)), { status: 201 }),
});
