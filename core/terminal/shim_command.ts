// The program that a shim runs, which is `cli/shim.ts`.

import source from "../../_build/shim.json" with { type: "json" };
import { bundledCommand } from "../bundled_command.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Argv } from "../self.ts";

export async function shimCommand(dataDir: string): Promise<Argv> {
  try {
    return await bundledCommand("shim", source, dataDir);
  } catch (error) {
    throw new Refusal("unavailable", `Cannot start a session: ${messageOf(error)}`);
  }
}
