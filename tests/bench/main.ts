// `deno task bench [--rounds N] [section…]`: prints each measure against its must and its aim. Linux only.

import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { benchBusy } from "./busy.ts";
import { benchCheckpoints } from "./checkpoints.ts";
import { benchDashboard } from "./dashboard.ts";
import { benchDialog } from "./dialog.ts";
import { measureSessions, measureWorktrees } from "./growth.ts";
import { benchIdle } from "./idle.ts";
import { benchLanding } from "./landing.ts";
import { benchLaunch } from "./launch.ts";
import { benchMachines } from "./machines.ts";
import { benchPhone } from "./phone.ts";
import { type Figure, figureTable, growthTable, missesMust } from "./report.ts";
import { benchSearch } from "./search.ts";
import { benchTerminal } from "./terminal.ts";
import { measureTranscripts } from "./transcripts.ts";

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});
const rounds = Number(values.rounds);

const SECTIONS: Record<string, () => Promise<string>> = {
  terminal: () => benchTerminal(rounds).then(judge),
  dialog: () => benchDialog(rounds).then(judge),
  launch: () => benchLaunch(rounds).then(judge),
  idle: () => benchIdle().then(judge),
  dashboard: () => benchDashboard().then(judge),
  phone: () => benchPhone(rounds).then(judge),
  busy: () => benchBusy(rounds).then(judge),
  checkpoints: () => benchCheckpoints(rounds).then(judge),
  landing: () => benchLanding(rounds).then(judge),
  machines: () => benchMachines(rounds).then(judge),
  search: () => benchSearch(rounds).then(judge),
  sessions: () => growthTable("sessions", [10, 100], measureSessions),
  worktrees: () => growthTable("worktrees", [10, 100], measureWorktrees),
  transcripts: () => growthTable("transcripts", [500, 5000], measureTranscripts),
};

function judge(figures: Figure[]): string {
  if (figures.some(missesMust)) Deno.exitCode = 1;
  return figureTable(figures);
}

const chosen = positionals.length > 0 ? positionals : Object.keys(SECTIONS);
if (!(rounds >= 1) || !chosen.every((name) => Object.hasOwn(SECTIONS, name))) {
  console.error(`Usage: deno task bench [--rounds N] [${Object.keys(SECTIONS).join("] [")}]`);
  Deno.exit(2);
}

const machine = `${cpus().length} × ${cpus()[0]!.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}, load ${loadavg()[0]!.toFixed(1)}, Deno ${Deno.version.deno}. Median (least–most).`);
for (const name of chosen) {
  const start = performance.now();
  const table = await SECTIONS[name]!();
  console.log(`\n## ${name}, ${Math.round((performance.now() - start) / 1000)} s\n\n${table}`);
}
