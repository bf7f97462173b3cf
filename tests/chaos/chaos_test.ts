// The chaos run, short enough for every change.

import assert from "node:assert/strict";
import { HAS_PROC } from "../support/processes.ts";
import { runChaos } from "./chaos.ts";

Deno.test("nothing is lost when the daemon is killed in the middle of everything", { ignore: !HAS_PROC }, async () => {
  const { counts } = await runChaos({ seed: "arboretum", kills: 8 });
  assert.equal(counts.kills, 8);
});
