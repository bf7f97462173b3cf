// What the daemon and its shims hold while nothing is under way, and whether that has grown.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { descriptors, mebibytes, shimsOf, TICKS } from "../support/processes.ts";
import { shimOf } from "../support/shims.ts";
import { until } from "../support/until.ts";
import type { Stage } from "./stage.ts";

/** A hook's connection, or a read of git, may be under way in the daemon. A shim has no such excuse. */
const SPARE_DESCRIPTORS = { daemon: 16, shim: 0 };
/** V8 collects late: a shim that draws many snapshots holds some 40 MiB of garbage beside 9 MiB that are in use. */
const SPARE_MIB = 64;

export type Census = { kind: "daemon" | "shim"; descriptors: number; mebibytes: number }[];

export function takeCensus({ rig, residents }: Stage): Census {
  return [rig.daemon.pid, ...residents.map(shimOf)].map((pid, index) => ({
    kind: index === 0 ? "daemon" : "shim",
    descriptors: descriptors(pid) - (index === 0 ? connectionsTo(new URL(rig.daemon.url).port) : 0),
    mebibytes: mebibytes(pid, "RssAnon"),
  }));
}

/** Those that are open at both ends, which are as many as the actors' pool happens to keep. */
function connectionsTo(port: string): number {
  const established = new RegExp(`^ *\\d+: \\w+:0*${Number(port).toString(16)} \\S+ 01 `, "gim");
  return readFileSync("/proc/net/tcp", "utf8").match(established)?.length ?? 0;
}

/** Connections close and heaps shrink a little after the work has ended, so this waits for them. */
export function untilNoGrowth(stage: Stage, before: Census): Promise<Census> {
  let now: Census;
  return until(() => `no growth from\n${JSON.stringify(before)} to\n${JSON.stringify(now)}`, TICKS, () => {
    now = takeCensus(stage);
    return now.every(({ kind, descriptors, mebibytes }, index) =>
      descriptors <= before[index].descriptors + SPARE_DESCRIPTORS[kind] &&
      mebibytes <= before[index].mebibytes + SPARE_MIB
    ) && now;
  });
}

export async function untilNoOrphan({ rig: { sandbox: { dataDir } }, residents }: Stage): Promise<void> {
  const owned = residents.map(shimOf);
  const orphans = () => shimsOf(dataDir).filter((pid) => !owned.includes(pid));
  await until(() => `the orphan shims ${orphans()} to go`, TICKS, () => orphans().length === 0);
  assert.deepEqual(shimsOf(dataDir).sort(), owned.sort());
  const sockets = readdirSync(join(dataDir, "sessions")).filter((name) => name.endsWith(".sock"));
  assert.deepEqual(sockets.sort(), residents.map(({ id }) => `${id}.sock`).sort());
}
