// Writes the module that `lucide-preact` is mapped to: just the icons in use, each as a string of shapes.
// Loading all of Lucide takes a second, and its components are a tenth of a page's drawing time.

import * as lucide from "lucide-preact-whole";
import { h } from "preact";
import { renderToString } from "preact-render-to-string";

/** The strokes are styled in static/styles.css. */
const PRELUDE = `import { h } from "preact";
const icon = (__html) => ({ size = 24, class: classes = "", ...rest }) => h("svg", {
  width: size, height: size, viewBox: "0 0 24 24", class: "lucide " + classes,
  "aria-hidden": rest.role ? undefined : "true", dangerouslySetInnerHTML: { __html }, ...rest,
});
`;

export async function writeIcons(sources: string[]): Promise<void> {
  const imports = sources.flatMap((source) => [...source.matchAll(/import \{([^}]+)\} from "lucide-preact"/g)]);
  const names = imports.flatMap(([, list = ""]) => list.split(",")).map((name) => name.trim().split(" ")[0]);
  const icons = [...new Set(names)].filter((name) => name && name !== "type").map((name) => {
    const svg = renderToString(h(lucide[name as keyof typeof lucide] as lucide.LucideIcon, {}));
    const shapes = svg.replace(/^<svg[^>]*>|<\/svg>$/g, "").replace(/><\/\w+>/g, "/>");
    return `export const ${name} = /* @__PURE__ */ icon(${JSON.stringify(shapes)});\n`;
  });
  await Deno.writeTextFile("_build/lucide.js", PRELUDE + icons.join(""));
  await Deno.writeTextFile("_build/icons.ts", `// @ts-types="lucide-preact-whole"\nexport * from "./lucide.js";\n`);
}
