// Starts a shell and ends it again, so that kills also fall where a shim is born and where its exit is collected.

import assert from "node:assert/strict";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Dice } from "./dice.ts";
import type { Actor, Stage } from "./stage.ts";

export async function visitor(stage: Stage, dice: Dice): Promise<Actor> {
  const cwd = await Deno.makeTempDir({ dir: stage.rig.sandbox.home });
  const mine = async () => (await stage.list<SessionSummary>("/sessions")).filter((session) => session.cwd === cwd);

  async function end({ id, pid }: SessionSummary): Promise<void> {
    const path = `/sessions/${id}`;
    const isKilled = dice.oneIn(2);
    if (isKilled) Deno.kill(pid, "SIGKILL");
    else while (!await stage.attempt("end", (api) => api.delete(path)));

    const exited = await stage.until(() => `session ${id} to exit`, async () => {
      const session = await stage.get<SessionSummary>(path);
      return session.status === "exited" && session;
    });
    assert.equal(exited.cutShort, false, `The exit of session ${id} was lost`);
    if (isKilled) assert.equal(exited.signal, "SIGKILL");
  }

  return {
    async round() {
      const request = { command: "bash", cwd };
      const reply = await stage.attempt("start", (api) => api.post<SessionSummary>("/sessions", request));
      // A start that was cut off leaves a running session, one that was cut short, or nothing. So can a dismissal that
      // was cut off, whose shim the next daemon may find only after this actor has looked.
      const sessions = await stage.until(() => "a start to settle", async () => {
        const sessions = await mine();
        return sessions.every(({ status }) => status !== "starting") && sessions;
      });
      const started = sessions.find(({ id }) => id === reply?.result.id);
      if (reply) {
        assert.equal(started?.status, "running", `A session was lost at its start: ${JSON.stringify(started)}`);
      }
      for (const session of sessions) {
        if (reply && session !== started) stage.count("sessions found late");
        if (session.status === "running") await end(session);
        while ((await mine()).some(({ id }) => id === session.id)) {
          await stage.attempt("end", (api) => api.post(`/sessions/${session.id}/dismiss`));
        }
      }
    },
  };
}
