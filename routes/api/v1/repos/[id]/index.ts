import * as v from "valibot";
import { changeSettings, checkWorktreeDirectory } from "../../../../../core/repos/settings.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { RepoSettings } from "../../../../../protocol/worktrees.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name, Text } from "../../../../(_http)/fields.ts";

const Body: v.GenericSchema<Partial<RepoSettings>> = v.partial(v.object({
  defaultBranch: Name,
  worktreeDirectory: v.pipe(Name, v.trim()),
  setup: Text,
  teardown: Text,
  check: Text,
  run: Text,
  autoCheck: v.boolean(),
  autoFixRounds: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(10)),
  pushAfterLanding: v.boolean(),
  removeAfterLanding: v.boolean(),
  setupCanRerun: v.boolean(),
  agentBesideSetup: v.boolean(),
  copyFiles: Text,
  hookTimeoutSeconds: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(24 * 3600)),
}));

export const handler: Handlers = define.handlers({
  async PATCH({ req, params, state }) {
    const change = await readJson(req, Body);
    const tracker = state.daemon.repos.tracker(params.id);
    if (change.worktreeDirectory) {
      await checkWorktreeDirectory(change.worktreeDirectory, tracker.record, state.daemon.options.home);
    }
    await changeSettings(tracker, change);
    return Response.json(tracker.repo);
  },
  async DELETE({ params, state }) {
    await state.daemon.repos.forget(params.id);
    return Response.json({});
  },
});
