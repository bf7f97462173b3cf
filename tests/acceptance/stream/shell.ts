// The setting of most stream tests: a daemon with one bash session.

import { TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { TestTerminal } from "../../support/terminal.ts";

export function shellTest(name: string, test: (daemon: TestDaemon, sessionId: string) => Promise<void>): void {
  Deno.test(name, async () => {
    await using sandbox = new Sandbox();
    await using daemon = await TestDaemon.start(sandbox);
    await test(daemon, (await daemon.startSession({ command: "bash" })).id);
  });
}

export async function atPrompt(daemon: TestDaemon, id: string, options = {}): Promise<TestTerminal> {
  const terminal = new TestTerminal(daemon.client, id, options);
  await terminal.untilLine("$");
  return terminal;
}
