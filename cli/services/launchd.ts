// The daemon as a launchd agent.

import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../../core/platform/refusal.ts";
import { absolutePath } from "../directories.ts";
import { ask } from "../tools.ts";
import type { Manager, Service } from "./manager.ts";

const LABEL = "arboretum.daemon";
/** launchd gives a daemon 20 s to stop, and then kills it. */
const UNLOAD_MS = 25_000;
const TRIES_AFTER_UNLOAD = 10;
const RETRY_MS = 300;

export function launchd(): Manager {
  const file = absolutePath(`~/Library/LaunchAgents/${LABEL}.plist`);
  const log = absolutePath("~/Library/Logs/arboretum.log");
  const domain = `gui/${Deno.uid()}`;
  const target = `${domain}/${LABEL}`;
  const isLoaded = (): Promise<boolean> => ask("launchctl", ["print", target]).then(() => true, () => false);
  const stop = async (): Promise<void> => {
    if (await isLoaded()) await ask("launchctl", ["bootout", domain, file]);
  };

  /** `bootout` returns before the old daemon is unloaded. Until a moment after that, `bootstrap` fails with error 5. */
  async function bootstrap(): Promise<void> {
    const deadline = Date.now() + UNLOAD_MS;
    for (let triesLeft = TRIES_AFTER_UNLOAD;; await delay(RETRY_MS)) {
      try {
        return void await ask("launchctl", ["bootstrap", domain, file]);
      } catch (error) {
        if (!await isLoaded()) triesLeft--;
        if (!/failed: 5:/.test(messageOf(error)) || triesLeft === 0 || Date.now() > deadline) throw error;
      }
    }
  }

  return {
    file,
    describe: (service) => describe(service, log),
    async start(): Promise<void> {
      await stop();
      // A service that was once disabled also fails with error 5.
      await ask("launchctl", ["enable", target]);
      await bootstrap();
    },
    stop,
    advice: `If the daemon does not start, see ${log}.`,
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
