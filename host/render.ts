// Renders a page to HTML, with a marker around each island and the scripts that hydrate them.

import { type ComponentChildren, createContext, type FunctionComponent, h, options } from "preact";
import { useContext } from "preact/hooks";
import { renderToString } from "preact-render-to-string";
import type { Manifest } from "./manifest.ts";

const STYLESHEET = "/styles.css";

/** The scripts that the page needs. Null inside an island, where another island is a plain component. */
const Scripts = createContext<string[][] | null>(null);

export function createRenderer({ islands, assets }: Manifest): (page: ComponentChildren) => string {
  const markers = new Map(islands.map((island) => [island.component, marker(island)]));
  const previous = options.vnode;
  options.vnode = (vnode) => {
    vnode.type = markers.get(vnode.type) ?? vnode.type;
    previous?.(vnode);
  };

  return (page) => {
    const scripts: string[][] = [];
    const html = renderToString(h(Scripts.Provider, { value: scripts }, page));
    const tags = scripts.flatMap(([entry, ...imports]) => [
      `<script type="module" src="${entry}"></script>`,
      ...imports.map((url) => `<link rel="modulepreload" href="${url}">`),
    ]);
    const headEnd = html.indexOf("</head>");
    const head = html.slice(0, headEnd).replace(`"${STYLESHEET}"`, `"${STYLESHEET}?v=${assets[STYLESHEET]?.hash}"`);
    return `<!DOCTYPE html>${head}${[...new Set(tags)].join("")}${html.slice(headEnd)}`;
  };
}

function marker({ name, component, scripts }: Manifest["islands"][number]): FunctionComponent {
  // A copy, since a node of the island itself would be marked again.
  const Island = (props: object): ComponentChildren => (component as FunctionComponent)(props);
  return function Marker(props: object): ComponentChildren {
    const needed = useContext(Scripts);
    if (!needed) return h(Island, props);
    needed.push(scripts);
    const attributes = { "data-island": name, "data-props": JSON.stringify(props), style: "display: contents" };
    return h("div", attributes, h(Scripts.Provider, { value: null }, h(Island, props)));
  };
}
