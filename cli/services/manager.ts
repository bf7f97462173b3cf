// Installing a service, whichever manager the system has.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, Refusal } from "../../core/platform/refusal.ts";

export interface Service {
  argv: string[];
  env: [name: string, value: string][];
}

export interface Manager {
  file: string;
  /** The file's text. It discards standard output, where a first start prints the token. */
  describe(service: Service): string;
  /** Starts the service from its file, or restarts it. */
  start(): Promise<void>;
  /** Also keeps it from starting again. */
  stop(): Promise<void>;
  /** What else the user should know. */
  advice: string;
}

/** Resolves with what to tell the user. */
export async function installService({ file, describe, start, advice }: Manager, service: Service): Promise<string> {
  try {
    await Deno.mkdir(dirname(file), { recursive: true });
    await Deno.writeTextFile(file, describe(service));
  } catch (error) {
    throw new Refusal("unavailable", `Cannot write "${file}": ${messageOf(error)}`);
  }
  await start().catch((error: unknown) => {
    throw new Refusal("unavailable", `Wrote "${file}", but cannot start it: ${messageOf(error)}`);
  });
  return `Installed ${file}\nCheck it with \`arboretum doctor\`. For a token to sign in with, run \`arboretum token\`.\n${advice}`;
}

export async function uninstallService({ file, stop }: Manager): Promise<string> {
  if (!existsSync(file)) return `No service is installed at ${file}`;
  const trouble = await stop().catch(messageOf);
  await Deno.remove(file);
  if (trouble) throw new Refusal("unavailable", `Removed "${file}", but cannot stop it: ${trouble}`);
  return `Removed ${file}\nYour sessions keep running, and will show again when you start the daemon.`;
}
