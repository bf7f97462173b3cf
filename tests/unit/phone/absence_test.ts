// The summary after time away.

import assert from "node:assert/strict";
import { install } from "@sinonjs/fake-timers";
import { Absence } from "../../../core/attention/absence.ts";
import type { Overview } from "../../../protocol/live.ts";
import { PushRig } from "../../support/push_rig.ts";

const MINUTE = 60_000;

Deno.test("the dashboard opens with what landed, finished and failed, only after a real absence", async () => {
  await using rig = await PushRig.open();
  const clock = install({ now: Date.now(), toFake: ["Date"] });
  rig.defer(() => clock.uninstall());
  const { context, worktrees } = rig;
  const sessions = ["before", "done", "broke"].map((id) => ({ id, cwd: `/code/${id}`, worktreeId: null }));
  const overview = () =>
    ({
      sessions,
      repos: [{ id: "r", name: "shop" }],
      worktrees: [],
      attention: rig.attention.items,
    }) as unknown as Overview;
  const open = () => rig.use(new Absence(context, worktrees, overview));
  const end = (id: string, kind: "finished" | "error") =>
    rig.set(id, { activity: "idle", unread: true, outcome: { kind, message: "", at: clock.tick(1) } });
  const show = (landed: boolean) =>
    worktrees.changed.emit({ id: "w", repoId: "r", branch: "fix-cart", ahead: 1, changedFiles: 0, landed } as never);

  let absence = open();
  const page = {};
  rig.look(page, [], true);
  end("before", "finished");
  show(false);
  context.presence.leave(page);
  const since = Date.now();
  show(true);
  end("done", "finished");
  end("broke", "error");
  clock.tick(5 * MINUTE);
  assert.equal(absence.summary, null);

  absence.dispose();
  absence = open();
  clock.tick(60 * MINUTE);
  const expected = { since, landed: ["shop / fix-cart"], finished: ["done"], failed: ["broke"] };
  assert.deepEqual(absence.summary, expected);
  rig.look(page, [], true);
  assert.deepEqual(absence.summary, expected);
  absence.dismiss();
  assert.equal(absence.summary, null);
});
