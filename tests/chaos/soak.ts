// `deno task soak`: the chaos run at length.

import { Command, InvalidArgumentError } from "commander";
import { runChaos } from "./chaos.ts";

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number, from 1 up.");
  return Number(text);
}

const { seed, kills } = new Command("deno task soak")
  .description("Kills the daemon at random moments while it works, and checks that nothing is lost.")
  .option("--seed <text>", "repeats the choices of an earlier run", crypto.randomUUID().slice(0, 8))
  .option("--kills <count>", "how often to kill it", parseCount, 200)
  .parse()
  .opts();

// Sessions outlive everything else by design, so Ctrl-C winds the run down and ends them.
const interrupted = new AbortController();
Deno.addSignalListener("SIGINT", () => interrupted.abort());

console.log(`Seed: ${seed}`);
const { counts, before, after } = await runChaos({
  seed,
  kills,
  signal: interrupted.signal,
  onKill: (count) => console.log(`Kill ${count} of ${kills}`),
});

console.table(Object.fromEntries(Object.entries(counts).sort()));
console.table(before.map(({ kind, descriptors, mebibytes }, index) => ({
  process: kind,
  descriptors: `${descriptors} → ${after[index].descriptors}`,
  "private MiB": `${mebibytes} → ${after[index].mebibytes}`,
})));
console.log(`Nothing was lost in ${counts.kills} kills, with seed ${seed}.`);
