// Compiles static/styles.css with Tailwind.

import { compile } from "tailwindcss";
import tailwind from "tailwindcss/index.css" with { type: "text" };
import xterm from "@xterm/xterm/css/xterm.css" with { type: "text" };

const IMPORTS: Record<string, string> = { tailwindcss: tailwind, "@xterm/xterm/css/xterm.css": xterm };

/** Every word of `sources` is a candidate class, and Tailwind ignores those that are none. */
export async function compileStyles(css: string, sources: string[]): Promise<string> {
  const compiler = await compile(css, {
    loadStylesheet: async (path, base) => ({
      path,
      base,
      content: IMPORTS[path] ?? await Deno.readTextFile(new URL(`../static/${path}`, import.meta.url)),
    }),
  });
  return compiler.build([...new Set(sources.flatMap((source) => source.split(/[\s"`]+|\$\{/)))]);
}
