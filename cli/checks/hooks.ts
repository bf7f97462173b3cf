// The doctor's check of the way from Claude Code's hooks to the daemon.

import { join } from "node:path";
import { hookCommand } from "../../core/agents/claude/hooks/script.ts";
import { disablesHooks, lacksSomeHooks } from "../../core/agents/claude/hooks/settings.ts";
import { claudeDir } from "../directories.ts";
import { ask } from "../tools.ts";
import { fail, ok, type Verdict, warn } from "./finding.ts";

/** An event of no session, which the daemon answers with an empty decision. */
const PROBE = JSON.stringify({ hook_event_name: "Doctor", session_id: "doctor" });

export async function checkHooks(dataDir: string, path: string, isRunning: boolean): Promise<Verdict> {
  const settings = join(claudeDir(), "settings.json");
  const has = (trouble: (text: string) => boolean): Promise<boolean> =>
    Deno.readTextFile(settings).then(trouble).catch(() => false);
  if (await has(disablesHooks)) {
    return warn(
      "Claude's hooks are off, so dialogs are read from the screen",
      `Remove disableAllHooks from ${settings}`,
    );
  }
  if (await has((text) => lacksSomeHooks(text, hookCommand(dataDir)))) {
    return warn(`${settings} has only some of Arboretum's hooks`, "Run: arboretum hooks install");
  }
  if (!isRunning) return warn("Not tried, since no daemon answers", "Start the daemon, and run the doctor again");

  const hook = join(dataDir, "hook");
  const reply = await ask("/bin/sh", ["-c", 'printf %s "$1" | "$0"', hook, PROBE], { env: { PATH: path } }).catch(() =>
    ""
  );
  if (reply === "{}") return ok(`${hook} reaches the daemon`);
  const fix = "Restart the daemon to rewrite the hook script. The data directory's disk must not be mounted noexec";
  return fail(`${hook} does not reach the daemon`, fix);
}
