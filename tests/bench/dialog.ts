// How soon a permission request of the real Claude Code reaches a client.

import { join } from "node:path";
import { Rig } from "../support/claude_rig.ts";
import { atMost, type Figure, repeat } from "./report.ts";

/** Claude starts an event's hooks together, so this one notes when Arboretum's began. */
const STAMP = { hooks: [{ type: "command", command: "date +%s%3N > asked-at" }] };

export async function benchDialog(rounds: number): Promise<Figure[]> {
  await using rig = await Rig.start({ settings: { hooks: { PermissionRequest: [STAMP] } } });
  const session = await rig.claude();
  const shownAt = new Map<string, number>();
  rig.daemon.client.message.on((message) => {
    const id = message.type === "session" && message.session.dialog?.id;
    if (id && !shownAt.has(id)) shownAt.set(id, Date.now());
  });

  const samples = await repeat(2 * rounds + 1, async (round) => {
    await session.idle();
    await session.prompt(`@bash:touch round-${round}`);
    const dialog = await session.dialog();
    await session.choose(dialog, "allow");
    await rig.model.request(({ prompt, results }) => prompt.includes(`round-${round}`) && results.length > 0);
    return shownAt.get(dialog.id)! - Number(Deno.readTextFileSync(join(rig.project, "asked-at")));
  });
  return [{ name: "Permission request to dialog", unit: "ms", samples, must: atMost(100), aim: atMost(30) }];
}
