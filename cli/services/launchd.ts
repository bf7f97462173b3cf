// The daemon as a launchd agent.

import { absolutePath } from "../directories.ts";
import { ask } from "../tools.ts";
import type { Manager, Service } from "./manager.ts";

const LABEL = "arboretum.daemon";

export function launchd(): Manager {
  const file = absolutePath(`~/Library/LaunchAgents/${LABEL}.plist`);
  const log = absolutePath("~/Library/Logs/arboretum.log");
  const domain = `gui/${Deno.uid()}`;
  const stop = async (): Promise<void> => {
    const isLoaded = await ask("launchctl", ["print", `${domain}/${LABEL}`]).then(() => true, () => false);
    if (isLoaded) await ask("launchctl", ["bootout", domain, file]);
  };
  return {
    file,
    describe: (service) => describe(service, log),
    async start(): Promise<void> {
      await stop();
      await ask("launchctl", ["bootstrap", domain, file]);
    },
    stop,
    advice: `If it cannot start, ${log} says why.`,
  };
}

function describe({ argv, env }: Service, log: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(string).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${env.map(([name, value]) => `<key>${name}</key>${string(value)}`).join("\n    ")}
  </dict>
  <key>StandardErrorPath</key>${string(log)}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;
}

function string(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)}</string>`;
}
