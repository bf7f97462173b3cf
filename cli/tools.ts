// Runs another program to hear what it says.

import { messageOf } from "../core/platform/refusal.ts";

const PATIENCE_MS = 20_000;

/** Resolves with its output. Rejects with the reason if it is missing, hangs or fails. */
export async function ask(program: string, args: string[], env: Record<string, string> = {}): Promise<string> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const { success, code, stdout, stderr } = await Promise.try(() =>
    new Deno.Command(program, { args, env, signal }).output()
  ).catch((error: unknown) => {
    throw new Error(error instanceof Deno.errors.NotFound ? `"${program}" was not found` : messageOf(error));
  });
  const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).trim();
  if (success) return text(stdout);
  const reason = signal.aborted ? "it did not answer" : text(stderr) || `it exited with status ${code}`;
  throw new Error(`\`${[program, ...args].join(" ")}\` failed: ${reason}`);
}
