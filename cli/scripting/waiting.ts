// What the commands that wait have in common: following the daemon, a time limit, and their exit statuses.

import { InvalidArgumentError, Option } from "commander";
import type { Topic } from "../../protocol/live.ts";
import { ApiError } from "../../protocol/rest.ts";
import { follow } from "../control.ts";

/** 1 is for a command that was refused. The last is as for `timeout`. */
export const EXIT = { done: 0, needsUser: 2, failed: 3, timedOut: 124 } as const;
/** The longest that a timer can be set for. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

export function timeoutOption(): Option {
  return new Option("--timeout <seconds>", `give up waiting, with exit status ${EXIT.timedOut}`).argParser((text) => {
    if (+text > 0 && +text <= MAX_TIMEOUT_SECONDS) return +text;
    throw new InvalidArgumentError("It must be a number of seconds, above 0.");
  });
}

/** Asks `look` after each change until it has a result. It goes on through a restart of the daemon. */
export async function waitFor<T>(
  look: () => Promise<T | undefined>,
  { topics = [], timeout }: { topics?: Topic[]; timeout?: number },
): Promise<T> {
  using client = await follow();
  const timer = timeout && setTimeout(() => {
    console.error(`arboretum: Gave up waiting after ${timeout} s. Nothing was stopped`);
    Deno.exit(EXIT.timedOut);
  }, timeout * 1000);
  let changed = Promise.withResolvers<void>();
  client.message.on(() => changed.resolve());
  for (const topic of topics) client.watch(topic, () => changed.resolve());
  try {
    while (true) {
      await changed.promise;
      changed = Promise.withResolvers();
      const result = await look().catch((error: unknown) => {
        if (!(error instanceof ApiError && error.code === "unreachable")) throw error;
      });
      if (result) return result;
    }
  } finally {
    clearTimeout(timer);
  }
}
