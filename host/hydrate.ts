// Runs in the browser: brings one island to life wherever the server marked it.

import { type FunctionComponent, h, hydrate } from "preact";

export function hydrateIsland<Props extends object>(name: string, Island: FunctionComponent<Props>): void {
  for (const root of document.querySelectorAll<HTMLElement>(`[data-island="${name}"]`)) {
    hydrate(h(Island, JSON.parse(root.dataset.props ?? "{}")), root);
    root.removeAttribute("data-props");
  }
}
