// The doctor's check of the data directory. It changes nothing.

import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../core/platform/refusal.ts";
import { fail, ok, type Verdict, warn } from "./finding.ts";

const LOW_SPACE_MIB = 100;

export function checkDataDir(dataDir: string): Verdict {
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const { mode } = statSync(nearest);
  try {
    if (!statSync(nearest).isDirectory()) throw new Error(`"${nearest}" is not a directory`);
    accessSync(nearest, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return fail(messageOf(error), "Make it a directory that you can write to, or choose another with --data-dir");
  }
  if (nearest !== dataDir) return ok(`${dataDir} will be made at the first start`);
  if (mode & 0o077) return fail(`Other users can enter ${dataDir}`, `Run \`chmod 700\` on it`);

  const { bavail, bsize } = statfsSync(dataDir);
  const freeMiB = Math.floor(bavail * bsize / 2 ** 20);
  return freeMiB < LOW_SPACE_MIB ? warn(`${dataDir} has ${freeMiB} MiB free`, "Make room on its disk") : ok(dataDir);
}
