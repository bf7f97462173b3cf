// `arboretum service install` and `uninstall`

import { Command } from "commander";
import { childEnvironment } from "../core/environment.ts";
import { selfCommand } from "../core/self.ts";
import type { GlobalFlags } from "./config.ts";
import { checkExposure } from "./serve.ts";
import type { Manager } from "./services/manager.ts";
import type { Settings } from "./settings.ts";

/** What a session needs of the user's shell. No secret is among them, since the service's file is not one. */
const KEPT_VARIABLES =
  /^(PATH|SHELL|LANG|LC_ALL|CLAUDE_CONFIG_DIR|CODEX_HOME|DENO_DIR|JSR_URL|XDG_(CACHE|CONFIG|DATA)_HOME)$/;

export function serviceCommand(): Command {
  const service = new Command("service").description("keep the daemon running, with systemd or launchd");
  service.command("install").description("start the daemon now and at each login (repeat after an upgrade)")
    .action((settings: Settings) => install(settings, service.optsWithGlobals<GlobalFlags>()));
  service.command("uninstall").description("stop the daemon, and keep the sessions and the data").action(uninstall);
  return service;
}

async function systemManager(): Promise<Manager> {
  if (Deno.build.os === "darwin") return (await import("./services/launchd.ts")).launchd();
  return (await import("./services/systemd.ts")).systemd();
}

/** Only flags are written into the service. It reads the config file at each start. */
async function install(settings: Settings, { config, dataDir }: GlobalFlags): Promise<void> {
  checkExposure(settings);
  const argv = selfCommand(["serve", ...config ? ["--config", config] : [], ...dataDir ? ["--data-dir", dataDir] : []]);
  const env = Object.entries(childEnvironment(Deno.env.toObject())).filter(([name]) => KEPT_VARIABLES.test(name));
  const { installService } = await import("./services/manager.ts");
  console.log(await installService(await systemManager(), { argv, env }));
}

async function uninstall(): Promise<void> {
  const { uninstallService } = await import("./services/manager.ts");
  console.log(await uninstallService(await systemManager()));
}
