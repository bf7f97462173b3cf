// The daemon as a systemd user unit.

import { join } from "node:path";
import { configHome } from "../directories.ts";
import { ask } from "../tools.ts";
import type { Manager, Service } from "./manager.ts";

const UNIT = "arboretum.service";

export function systemd(): Manager {
  const systemctl = async (...args: string[]): Promise<void> => void await ask("systemctl", ["--user", ...args]);
  return {
    file: join(configHome(), "systemd/user", UNIT),
    describe,
    async start(): Promise<void> {
      await systemctl("daemon-reload");
      await systemctl("enable", UNIT);
      await systemctl("restart", UNIT);
    },
    stop: () => systemctl("disable", "--now", UNIT),
    advice: "To keep the daemon and its sessions running while you are logged out, run `loginctl enable-linger`.",
  };
}

function describe({ argv: [executable = "", ...args], env }: Service): string {
  return `[Unit]
Description=Arboretum

[Service]
ExecStart=${[executable, ...args.map((arg) => arg.replaceAll("$", () => "$$"))].map(quote).join(" ")}
${env.map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`).join("\n")}
StandardOutput=null
StandardError=journal
Restart=on-failure
RestartSec=3
# Sessions stay in this unit's control group. Neither a restart nor one of them running out of memory may end the rest.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

/** systemd reads C's escapes, as JSON writes them, and expands `%`. */
function quote(word: string): string {
  return JSON.stringify(word).replaceAll("%", "%%");
}
