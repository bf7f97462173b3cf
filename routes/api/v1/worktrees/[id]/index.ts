import * as v from "valibot";
import { changeBase } from "../../../../../core/worktrees/bases.ts";
import { remove } from "../../../../../core/worktrees/removal.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson, readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

const Flag = v.pipe(v.optional(v.picklist(["true", "false"]), "false"), v.transform((text) => text === "true"));

export const handler: Handlers = define.handlers({
  async GET({ params, state: { daemon } }) {
    await Promise.all([daemon.worktrees.catchUp(), daemon.servers.catchUp()]);
    return Response.json(daemon.worktrees.get(params.id));
  },
  async PATCH({ req, params, state }) {
    const { base } = await readJson(req, v.object({ base: Name }));
    return Response.json(await changeBase(state.daemon, params.id, base));
  },
  async DELETE({ url, params, state }) {
    const options = readQuery(url, v.object({ force: Flag, endIdle: Flag }));
    // A server that has left its session is known by its directory, which is about to move.
    await state.daemon.servers.catchUp();
    return Response.json(await remove(state.daemon, params.id, options));
  },
});
