// Starts shells on another machine through a real sshd, and cuts the link while it does. Each starts exactly once.

import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addMachine, TestSshd, untilMachine } from "../support/sshd.ts";
import type { Dice } from "./dice.ts";
import type { Actor, Stage } from "./stage.ts";

/** Restarts the daemon, so that it finds the `ssh` that knows the machine. */
export async function traveller(stage: Stage, dice: Dice): Promise<Actor> {
  const { rig, rig: { daemon } } = stage;
  const sandbox = rig.use(new Sandbox());
  const box = rig.use(await TestDaemon.start(sandbox, { detached: true }));
  const sshd = rig.use(await TestSshd.start(sandbox, { detached: true }));
  sshd.installClient(rig.sandbox);
  await daemon.restart("SIGTERM");
  await addMachine(daemon, "box", sandbox.dataDir);
  await untilMachine(daemon, "box", "online");

  async function cutSoon(): Promise<void> {
    // The request arrives and its answer does not, or the link goes at any moment.
    sshd.losesReplies = dice.oneIn(2);
    await delay(dice.below(400));
    sshd.cut();
    stage.count("cut links");
  }

  return {
    async round() {
      const request = { command: "bash", cwd: sandbox.home };
      const [{ id }] = await Promise.all([
        stage.insist<SessionSummary>("start elsewhere", "/machines/box/sessions", request),
        dice.oneIn(2) && cutSoon(),
      ]);
      const sessions = (await box.sessions()).map(({ id, status }) => [id, status]);
      assert.deepEqual(sessions, [[id, "running"]], "A start on another machine was lost, or done twice");
      await box.api.delete(`/sessions/${id}`);
      await box.untilSession(id, ({ status }) => status === "exited");
      await box.api.post(`/sessions/${id}/dismiss`);
    },
  };
}
