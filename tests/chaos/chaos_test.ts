// The chaos run, short enough for every change.

import assert from "node:assert/strict";
import { HAS_PROC } from "../support/processes.ts";
import { runChaos } from "./chaos.ts";

const FEWEST_KILLS = 8;
const MOST_KILLS = 60;

/** A run proves little unless its kills cut requests off, and the work that it checks was done at all. */
function isTelling(counts: Record<string, number>): boolean {
  const cutOff = Object.keys(counts).filter((name) => name.endsWith(", cut off"));
  return counts.kills >= FEWEST_KILLS && cutOff.length >= 2;
}

Deno.test("nothing is lost when the daemon is killed in the middle of requests", { ignore: !HAS_PROC }, async () => {
  const enough = new AbortController();
  const { counts } = await runChaos({
    seed: "arboretum",
    kills: MOST_KILLS,
    onKill: (_, counts) => isTelling(counts) && enough.abort(),
    signal: enough.signal,
  });
  assert(isTelling(counts), JSON.stringify(counts));
  for (const deed of ["prompt", "answer", "create", "remove", "start", "land", "check", "rewind", "start elsewhere"]) {
    assert(counts[deed] > 1, JSON.stringify(counts));
  }
});
