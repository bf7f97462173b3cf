// Whether the user has told Claude Code to trust a directory.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { DaemonOptions } from "../../../context.ts";
import { Git } from "../../../git/run.ts";
import { fields } from "../../../history/records.ts";
import { mainCheckoutOf } from "../user_settings.ts";

/** A repository's trust covers its worktrees. That of a folder above it is not counted, to err on the safe side. */
export async function isTrusted(cwd: string, { env, home }: DaemonOptions): Promise<boolean> {
  const config = await readFile(join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), "utf8")
    .then(JSON.parse).catch(() => undefined);
  const projects = fields(fields(config).projects);
  const paths = [cwd, await mainCheckoutOf(new Git(cwd, env))];
  return paths.some((path) => path && fields(projects[path]).hasTrustDialogAccepted === true);
}
