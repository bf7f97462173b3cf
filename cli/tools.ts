// Runs another program to hear what it says.

import { messageOf } from "../core/platform/refusal.ts";

const PATIENCE_MS = 20_000;

interface AskOptions extends Pick<Deno.CommandOptions, "cwd" | "env" | "clearEnv"> {
  patienceMs?: number;
}

/** Resolves with its output. Rejects with the reason if it is missing, hangs or fails. */
export async function ask(
  program: string,
  args: string[],
  { patienceMs = PATIENCE_MS, ...options }: AskOptions = {},
): Promise<string> {
  const signal = AbortSignal.timeout(patienceMs);
  const { success, code, stdout, stderr } = await Promise.try(() =>
    new Deno.Command(program, { ...options, args, signal }).output()
  ).catch((error: unknown) => {
    throw new Error(error instanceof Deno.errors.NotFound ? `"${program}" was not found` : messageOf(error));
  });
  const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).trim();
  if (success) return text(stdout);
  const reason = signal.aborted ? "it did not answer" : text(stderr) || `it exited with status ${code}`;
  throw new Error(`\`${[program, ...args].join(" ")}\` failed: ${reason}`);
}
