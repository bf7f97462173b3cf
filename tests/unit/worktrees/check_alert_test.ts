// What Needs you says about a check.

import assert from "node:assert/strict";
import { install } from "@sinonjs/fake-timers";
import { Checks } from "../../../core/checks/checks.ts";
import { changeSettings } from "../../../core/repos/settings.ts";
import { TestProject } from "../../support/project.ts";
import { until } from "../../support/until.ts";

Deno.test("a reason that follows a failure within the same millisecond is shown", async () => {
  await using project = await TestProject.open();
  const { worktrees, repos } = project.services;
  await changeSettings(repos.tracker(project.repoId), { check: "false" });
  const { id } = await project.create("work");
  using checks = new Checks(project.opened, project.services);
  await checks.runner.request(id);
  const { since } = await until("the failure", worktrees.changed, () => worktrees.get(id).checkAlert);

  const clock = install({ toFake: ["Date"], now: since });
  checks.alert(id, "Claude has had 2 rounds to fix it");
  clock.uninstall();
  assert.deepEqual(worktrees.get(id).checkAlert, { since, message: "Claude has had 2 rounds to fix it" });
});
