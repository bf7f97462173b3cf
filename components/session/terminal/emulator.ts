// xterm.js, set up as a viewer of a screen that lives elsewhere.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type ITerminalAddon, Terminal } from "@xterm/xterm";
import { ignoreAbsurdCounts, swallowQueries } from "../../../protocol/terminal.ts";

export const SCROLLBACK_LINES = 5000;

function openLink(_: MouseEvent, url: string): void {
  if (/^https?:/i.test(url)) open(url, "_blank", "noopener");
}

export function openEmulator(parent: HTMLElement, fontSize: number): Terminal {
  const style = getComputedStyle(parent);
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: style.fontFamily,
    fontSize,
    scrollback: SCROLLBACK_LINES,
    macOptionClickForcesSelection: true,
    linkHandler: { activate: openLink },
    theme: { background: style.backgroundColor, foreground: style.color, selectionBackground: "#56c98755" },
  });
  // The shim measures characters by the same tables.
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.loadAddon(new WebLinksAddon(openLink));
  terminal.loadAddon(redrawWhenFontsLoad());
  swallowQueries(terminal.parser);
  ignoreAbsurdCounts(terminal.parser);
  terminal.open(parent);
  // Android's keyboards duplicate text in xterm.js, so a finger types into the key bar's own box.
  if (matchMedia("(pointer: coarse)").matches) terminal.textarea?.setAttribute("inputmode", "none");
  return terminal;
}

/** xterm.js keeps each character's width and picture, and the font of symbols arrives after its first one is drawn. */
function redrawWhenFontsLoad(): ITerminalAddon {
  const listening = new AbortController();
  return {
    activate(terminal: Terminal): void {
      // It forgets them only when the font's name changes.
      const rename = (): void => void (terminal.options.fontFamily += " ");
      document.fonts.addEventListener("loadingdone", rename, { signal: listening.signal });
    },
    dispose: () => listening.abort(),
  };
}

/** Emulated in software, WebGL is slower than the default renderer. */
function detectGpu(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = info && gl?.getParameter(info.UNMASKED_RENDERER_WEBGL);
  return gl !== null && !/SwiftShader|llvmpipe|Software/i.test(renderer ?? "");
}

const hasGpu = detectGpu();

export async function accelerate(terminal: Terminal, signal: AbortSignal): Promise<void> {
  if (!hasGpu) return;
  const { WebglAddon } = await import("@xterm/addon-webgl");
  if (signal.aborted) return;
  const webgl = new WebglAddon();
  webgl.onContextLoss(() => webgl.dispose());
  terminal.loadAddon(webgl);
}
