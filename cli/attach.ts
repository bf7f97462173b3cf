// `arboretum attach`

import { Command, Option } from "commander";
import { Refusal } from "../core/platform/refusal.ts";
import { connect } from "./control.ts";
import { findSession, SESSION_HELP } from "./sessions.ts";
import type { Settings } from "./settings.ts";
import { type DetachKey, parseDetachKey } from "./terminal/detach_key.ts";

export interface AttachFlags {
  detachKey: DetachKey;
}

export function detachKeyOption(): Option {
  const key = parseDetachKey("ctrl-\\");
  return new Option("--detach-key <key>", "the key that leaves the session running")
    .argParser(parseDetachKey)
    .default(key, key.name);
}

export function hasTerminal(): boolean {
  return Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
}

export function attachCommand(): Command {
  return new Command("attach")
    .description("put a session in this terminal")
    .argument("<session>", SESSION_HELP)
    .addOption(detachKeyOption())
    .action(async (name: string, { dataDir, detachKey }: Settings & AttachFlags) => {
      const session = await findSession(await connect(dataDir), name);
      if (!hasTerminal()) throw new Refusal("invalid", "Cannot attach: standard input and output must be a terminal");
      await (await import("./terminal/relay.ts")).attach(session, detachKey);
    });
}
