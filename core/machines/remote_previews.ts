// Previews of another machine's worktrees. That machine says which socket is the worktree's, and ssh leads there.

import * as v from "valibot";
import { ApiError } from "../../protocol/rest.ts";
import { Refusal } from "../platform/refusal.ts";
import type { PreviewSource } from "../previews/previews.ts";
import type { MachineLink } from "./machine_link.ts";

const Port = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65535));
const Choice = v.object({ port: v.nullable(Port), label: v.pipe(v.string(), v.regex(/^[a-z\d][a-z\d-]{0,62}$/)) });
const Located = v.union([
  // Only its own loopback, or this machine's previews would be a way into that one's network.
  v.object({ address: v.pipe(v.string(), v.regex(/^(127(\.\d{1,3}){3}|::1)$/)), port: Port }),
  v.object({
    reason: v.picklist(["running", "failed", "stopped", "port_in_use", "other_port"]),
    name: v.string(),
    port: v.nullable(Port),
  }),
]);

export function remotePreviews(link: MachineLink): PreviewSource {
  const ask = <T>(path: string, body: object, schema: v.GenericSchema<unknown, T>): Promise<T> =>
    link.requireOnline().api.json({ method: "POST", path, body: JSON.stringify(body) }, schema).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      const reason = link.mirror.run
        ? error.message
        : `${link.settings.name} runs an older Arboretum, which has no previews`;
      throw new Refusal(error.status === 403 ? "forbidden" : "not_found", reason, error.code);
    });
  return {
    choosePort: (worktreeId, port) => ask("/previews/port", { worktreeId, port }, Choice),
    async locate(worktreeId, port) {
      const found = await ask("/previews/upstream", { worktreeId, port }, Located);
      if ("reason" in found) return found;
      return { ...found, socketPath: await link.requireOnline().forward(found.address, found.port) };
    },
  };
}
