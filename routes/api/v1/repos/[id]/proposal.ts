import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { ProposedSettings } from "../../../../../protocol/proposal.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Text } from "../../../../(_http)/fields.ts";

const Body: v.GenericSchema<ProposedSettings> = v.partial(v.object({
  setup: Text,
  check: Text,
  run: Text,
  copyFiles: Text,
  agentBesideSetup: v.boolean(),
  setupCanRerun: v.boolean(),
}));

export const handler: Handlers = define.handlers({
  async GET({ params, state: { daemon } }) {
    const { proposeSettings } = await import("../../../../../core/repos/proposal/proposal.ts");
    return Response.json(await proposeSettings(daemon.repos.tracker(params.id), daemon.options.env));
  },
  async POST({ req, params, state }) {
    const { acceptProposal } = await import("../../../../../core/repos/proposal/proposal.ts");
    const tracker = state.daemon.repos.tracker(params.id);
    await acceptProposal(tracker, await readJson(req, Body));
    return Response.json(tracker.repo);
  },
});
