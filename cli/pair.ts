// `arboretum pair`

import { Command } from "commander";
import { type PairingOffer, tailscaleSteps } from "../protocol/devices.ts";
import { connect } from "./control.ts";
import type { Settings } from "./settings.ts";

export function pairCommand(): Command {
  return new Command("pair")
    .description("show a QR code and a short code that sign in a phone")
    .action(async ({ dataDir }: Settings) => {
      const api = await connect(dataDir);
      const { code, url, port } = await api.post<PairingOffer>("/pairing");
      console.log(url ? await invitation(url) : setup(port));
      console.log(`\nCode: ${code}\nIt works once, for five minutes.`);
    });
}

async function invitation(url: string): Promise<string> {
  const { renderUnicodeCompact } = await import("uqr");
  // The blocks are the light modules, so the colours are set whatever the terminal's theme.
  const paint = (line: string): string =>
    Deno.stdout.isTerminal() && !Deno.noColor ? `\x1b[97;40m${line}\x1b[0m` : line;
  const qr = renderUnicodeCompact(url, { border: 2 }).split("\n").map(paint).join("\n");
  return `${qr}\n\nScan this with the phone, or open ${new URL(url).origin} there and type the code.`;
}

function setup(port: number): string {
  const steps = tailscaleSteps(port).map(({ text, command }, index) =>
    `${index + 1}. ${text}${command ? `\n     ${command}` : ""}`
  );
  return [
    "A phone cannot reach Arboretum yet, since no --origin is declared. With Tailscale Serve:\n",
    ...steps,
    "\nThen run `arboretum pair` again. Until then, a code signs in another browser on this machine.",
  ].join("\n");
}
