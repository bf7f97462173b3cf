// How quickly keys echo in a shell while the daemon has other work.

import { setTimeout } from "node:timers/promises";
import type { TestDaemon } from "../support/daemon.ts";
import { quantile } from "./report.ts";

const KEY_EVERY_MS = 20;

/** The 99th percentile of a key's echo in a shell, over as long as `work` takes. */
export async function echoDuring(
  { client }: TestDaemon,
  sessionId: string,
  work: () => Promise<void>,
): Promise<number> {
  let echoed = Promise.withResolvers<void>();
  const terminal = client.attach(sessionId, {
    ...{ mode: "interactive", cols: 80, rows: 24, resized() {} },
    write(bytes, processed) {
      processed();
      if (bytes.length > 0) echoed.resolve();
    },
  });
  await echoed.promise;

  let isWorking = true;
  const done = work().finally(() => isWorking = false);
  const times: number[] = [];
  while (isWorking) {
    echoed = Promise.withResolvers();
    const pressed = performance.now();
    terminal.input(times.length % 2 === 0 ? "x" : "\x7f");
    await echoed.promise;
    times.push(performance.now() - pressed);
    await setTimeout(KEY_EVERY_MS);
  }
  terminal.detach();
  await done;
  return quantile(times, 0.99);
}
