// xterm.js, set up as a viewer of a screen that lives elsewhere.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type IFunctionIdentifier, Terminal } from "@xterm/xterm";

/** Device attributes, status and cursor reports, mode requests, the version, and the keyboard protocol. */
const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
  { prefix: ">", final: "q" },
  { prefix: "?", final: "u" },
];
const COLOUR_QUERIES = [4, 10, 11, 12];

function openLink(_: MouseEvent, url: string): void {
  if (/^https?:/i.test(url)) open(url, "_blank", "noopener");
}

export function openEmulator(parent: HTMLElement, fontSize: number): Terminal {
  const style = getComputedStyle(parent);
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: style.fontFamily,
    fontSize,
    scrollback: 5000,
    macOptionClickForcesSelection: true,
    linkHandler: { activate: openLink },
    theme: { background: style.backgroundColor, foreground: style.color, selectionBackground: "#56c98755" },
  });
  // The shim measures characters by the same tables.
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.loadAddon(new WebLinksAddon(openLink));

  // The shim answers queries. If viewers did too, the program would get an answer from each.
  for (const query of CSI_QUERIES) terminal.parser.registerCsiHandler(query, () => true);
  for (const code of COLOUR_QUERIES) terminal.parser.registerOscHandler(code, (data) => data.includes("?"));
  terminal.parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);

  terminal.open(parent);
  return terminal;
}

/** Without a GPU, WebGL is slower than the default renderer. */
const hasGpu = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true }) !== null;

export async function accelerate(terminal: Terminal, signal: AbortSignal): Promise<void> {
  if (!hasGpu) return;
  const { WebglAddon } = await import("@xterm/addon-webgl");
  if (signal.aborted) return;
  const webgl = new WebglAddon();
  webgl.onContextLoss(() => webgl.dispose());
  terminal.loadAddon(webgl);
}
