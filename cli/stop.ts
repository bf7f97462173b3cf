// `arboretum stop`

import { Command } from "commander";
import { connect } from "./control.ts";
import { findSession, SESSION_HELP, shortId } from "./sessions.ts";
import type { Settings } from "./settings.ts";

export function stopCommand(): Command {
  return new Command("stop")
    .description("end a session, and keep its worktree and its conversation")
    .argument("<session>", SESSION_HELP)
    .action(async (name: string, { dataDir }: Settings) => {
      const api = await connect(dataDir);
      const { id, status } = await findSession(api, name, { strict: true });
      if (status === "exited") return console.log(`${shortId(id)} has ended already.`);
      await api.delete(`/sessions/${id}`);
      console.log(`Stopped ${shortId(id)}.`);
    });
}
