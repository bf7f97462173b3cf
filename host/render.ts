// Renders a page to HTML, with a marker around each island and the scripts that hydrate them.

import { type ComponentChildren, createContext, type FunctionComponent, h, options } from "preact";
import { useContext } from "preact/hooks";
import { renderToString } from "preact-render-to-string";
import type { Island, Manifest } from "./manifest.ts";

const STYLESHEET = "/styles.css";

/** The scripts that the page needs. Null inside an island, where another island is a plain component. */
const Scripts = createContext<string[][] | null>(null);

/** Renders a page that may have these islands in it. */
type Renderer = (page: ComponentChildren, islands: Island[]) => Promise<string>;

export function createRenderer({ assets }: Manifest): Renderer {
  const markers = new Map<unknown, FunctionComponent>();
  const previous = options.vnode;
  options.vnode = (vnode) => {
    vnode.type = markers.get(vnode.type) ?? vnode.type;
    previous?.(vnode);
  };

  return async (page, islands) => {
    for (const island of islands) {
      const component = (await island.load()).default as FunctionComponent;
      if (!markers.has(component)) markers.set(component, marker(island, component));
    }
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

function marker({ name, scripts }: Island, component: FunctionComponent): FunctionComponent {
  // A copy, since a node of the island itself would be marked again.
  const Copy = (props: object): ComponentChildren => component(props);
  return function Marker(props: object): ComponentChildren {
    const needed = useContext(Scripts);
    if (!needed) return h(Copy, props);
    needed.push(scripts);
    const attributes = { "data-island": name, "data-props": JSON.stringify(props), style: "display: contents" };
    return h("div", attributes, h(Scripts.Provider, { value: null }, h(Copy, props)));
  };
}
