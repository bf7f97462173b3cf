import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { MACHINE_NAME, type NewMachine } from "../../../../protocol/machines.ts";
import { readJson } from "../../../(_http)/body.ts";
import { Name } from "../../../(_http)/fields.ts";

const Body: v.GenericSchema<NewMachine> = v.object({
  name: v.pipe(Name, v.trim(), v.regex(MACHINE_NAME, "a name has up to 40 letters, digits, dots and dashes")),
  // ssh puts it in the commands of a config's ProxyCommand and Match lines.
  destination: v.pipe(
    Name,
    v.trim(),
    v.regex(/^[\w[][\w.@:%+/[\]-]{0,254}$/, "a destination is such as box, me@box.example.com or ssh://box:2222"),
  ),
  dataDir: v.optional(v.pipe(Name, v.trim(), v.transform((path) => path || undefined))),
});

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json({ items: state.daemon.machines.list() }),
  POST: async ({ req, state }) =>
    Response.json(await state.daemon.machines.add(await readJson(req, Body)), { status: 201 }),
});
