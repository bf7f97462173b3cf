// `arboretum open`

import { Command } from "commander";
import { messageOf, Refusal } from "../core/platform/refusal.ts";
import type { DaemonInfo } from "../protocol/daemon.ts";
import { connect } from "./control.ts";
import { findSession, SESSION_HELP } from "./sessions.ts";
import type { Settings } from "./settings.ts";

/** An opener that has started the browser itself runs for as long as that does. One that fails does so sooner. */
const OPENER_MS = 2000;

export function openCommand(): Command {
  return new Command("open")
    .description("open the dashboard, or a session's page, in the browser")
    .argument("[session]", SESSION_HELP)
    .option("--print", "only print the address")
    .action(async (name: string | undefined, { dataDir, print }: Settings & { print?: boolean }) => {
      const api = await connect(dataDir);
      const { url } = await api.get<DaemonInfo>("/daemon");
      const page = name === undefined ? `${url}/` : `${url}/sessions/${(await findSession(api, name)).id}`;
      console.log(page);
      if (!print) await browse(page);
    });
}

async function browse(url: string): Promise<void> {
  const opener = Deno.env.get("BROWSER") || (Deno.build.os === "darwin" ? "open" : "xdg-open");
  const stdio = { stdin: "null", stdout: "null", stderr: "null" } as const;
  try {
    const child = new Deno.Command(opener, { args: [url], detached: true, ...stdio }).spawn();
    const timer = setTimeout(() => Deno.exit(0), OPENER_MS);
    const { success, code } = await child.status.finally(() => clearTimeout(timer));
    if (!success) throw new Error(`it exited with status ${code}`);
  } catch (error) {
    const reason = error instanceof Deno.errors.NotFound ? "it was not found" : messageOf(error);
    throw new Refusal("unavailable", `Cannot open a browser with "${opener}": ${reason}. Name another in $BROWSER`);
  }
}
