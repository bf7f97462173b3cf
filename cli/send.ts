// `arboretum send`

import { Command } from "commander";
import { Refusal } from "../core/platform/refusal.ts";
import { MAX_PROMPT_BYTES } from "../protocol/limits.ts";
import { connect } from "./control.ts";
import { findSession, SESSION_HELP, shortId } from "./sessions.ts";
import type { Settings } from "./settings.ts";

export function sendCommand(): Command {
  return new Command("send")
    .description("give an agent a prompt, now or as soon as it is idle")
    .argument("<session>", SESSION_HELP)
    .argument("[prompt...]", "read from standard input when left out")
    .action(async (name: string, words: string[], { dataDir }: Settings) => {
      const api = await connect(dataDir);
      const { id } = await findSession(api, name);
      const text = words.length > 0 ? words.join(" ") : await readPrompt();
      const { queued } = await api.post<{ queued: boolean }>(`/sessions/${id}/prompt`, { text });
      console.log(queued ? `Queued until ${shortId(id)} is idle.` : `Sent to ${shortId(id)}.`);
    });
}

async function readPrompt(): Promise<string> {
  if (Deno.stdin.isTerminal()) console.error("Type the prompt, then Ctrl-D on a line of its own.");
  let text = "";
  for await (const part of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    text += part;
    if (text.length > MAX_PROMPT_BYTES) {
      throw new Refusal("too_large", `Cannot send the prompt: it is over ${MAX_PROMPT_BYTES / 1024} KiB`);
    }
  }
  return text;
}
