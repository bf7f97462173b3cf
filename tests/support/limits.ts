// What the tests of usage limits ask of a daemon and its scripted model.

import type { Usage } from "../../protocol/usage.ts";
import type { Rig } from "./claude_rig.ts";
import { until } from "./until.ts";

export function untilUsage({ daemon }: Pick<Rig, "daemon">, check: (usage: Usage) => unknown): Promise<Usage> {
  let usage: Usage | undefined;
  return until(
    () => `${check} in ${JSON.stringify(usage)}`,
    daemon.client.message,
    async () => !!check(usage = await daemon.api.get<Usage>("/usage")) && usage,
  );
}

/** The prompts that reached the model in the conversation that began with `first`. Any "continue" is one word. */
export function promptsOf({ model }: Rig, first: string): string[] {
  return model.requests.filter(({ raw }) => raw.includes(first)).map(({ prompt, isOverLimit }) =>
    (/usage limit has reset/.test(prompt) ? "continue" : prompt) + (isOverLimit ? " (refused)" : "")
  );
}
