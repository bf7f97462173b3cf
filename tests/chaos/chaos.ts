// The chaos run: actors go about their work while the daemon is killed under them, again and again.

import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { Rig } from "../support/claude_rig.ts";
import { readLog } from "../support/log.ts";
import { shimsOf } from "../support/processes.ts";
import { type Census, takeCensus, untilNoGrowth, untilNoOrphan } from "./census.ts";
import { Dice } from "./dice.ts";
import { gardener } from "./gardener.ts";
import { lander } from "./lander.ts";
import { rewinder } from "./rewinder.ts";
import { type Actor, DEEDS, Stage } from "./stage.ts";
import { streamer } from "./streamer.ts";
import { job, talker } from "./talker.ts";
import { traveller } from "./traveller.ts";
import { visitor } from "./visitor.ts";

const LONGEST_LIFE_MS = 3000;

export interface ChaosOptions {
  /** Decides every choice. How the choices fall against the machine's own timing differs from run to run. */
  seed: string;
  kills: number;
  onKill?(kills: number, counts: Record<string, number>): void;
  /** Ends the killing early. Everything is still checked. */
  signal?: AbortSignal;
}

export interface ChaosReport {
  counts: Record<string, number>;
  before: Census;
  after: Census;
}

/** Rejects at the first broken promise. */
export async function runChaos(options: ChaosOptions): Promise<ChaosReport> {
  await using rig = await Rig.start({ scripts: { job }, detached: true });
  rig.sandbox.defer(() => shimsOf(rig.sandbox.dataDir).forEach((orphan) => Deno.kill(orphan, "SIGKILL")));
  const stage = new Stage(rig);
  const dice = new Dice(options.seed);
  const actors = await Promise.all([
    await traveller(stage, dice.for("traveller")),
    streamer(stage, dice.for("streamer")),
    talker(stage, dice.for("first talker"), "a"),
    talker(stage, dice.for("second talker"), "b"),
    visitor(stage, dice.for("visitor")),
    gardener(stage),
    lander(stage),
    rewinder(stage, dice.for("rewinder")),
  ]);
  await Promise.all(actors.map((actor) => actor.round()));
  const before = takeCensus(stage);

  let isStormy = true;
  const goOn = () => isStormy && !options.signal?.aborted && (stage.counts.kills ?? 0) < options.kills;
  const killing = storm(stage, dice.for("storm"), goOn, options.onKill);
  await Promise.all([killing, play(actors, goOn)]).finally(() => (isStormy = false, killing));

  // A kill frees what a daemon has leaked and redraws every screen, so the last daemon is left to work in peace.
  await play(actors, (rounds) => rounds <= (stage.counts.kills ?? 0) / 25 + 1);
  await untilNoOrphan(stage);
  const after = await untilNoGrowth(stage, before);
  assert.deepEqual(readLog(rig.sandbox.dataDir).filter(({ event }) => /\.(failed|bug)$/.test(event)), []);
  return { counts: stage.counts, before, after };
}

/** Has every actor play round after round, while `goOn` holds of the number that the slowest has finished. */
async function play(actors: Actor[], goOn: (rounds: number) => boolean): Promise<void> {
  const rounds = actors.map(() => 0);
  await Promise.all(actors.map(async (actor, index) => {
    for (; goOn(Math.min(...rounds)); rounds[index]++) await actor.round();
  }));
}

async function storm(stage: Stage, dice: Dice, goOn: () => boolean, onKill: ChaosOptions["onKill"]): Promise<void> {
  while (goOn()) {
    await stage.finishLongWaits();
    await badMoment(stage, dice);
    await stage.kill();
    if (goOn() && dice.oneIn(6)) await stage.killStarting(0.6 + dice.below(40) / 100);
    await stage.revive();
    onKill?.(stage.counts.kills, stage.counts);
  }
}

/** Any moment would rarely fall within a request, so most are aimed at one: from 1 ms to a second after it is sent. */
async function badMoment(stage: Stage, dice: Dice): Promise<void> {
  const [target, lifeMs, lagMs] = [dice.pick(DEEDS), dice.below(LONGEST_LIFE_MS), 2 ** (dice.below(100) / 10)];
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, lifeMs);
  const stop = stage.acting.on((deed) => deed === target && resolve());
  await promise;
  stop();
  clearTimeout(timer);
  await delay(lagMs);
}
