// Asking for another page. `App` answers, and draws the page in place when it can.

import { Emitter } from "../../protocol/emitter.ts";

export interface Navigation {
  path: string;
  /** The page takes this one's place in the browser's history. */
  replace?: boolean;
}

export const navigationRequested: Emitter<Navigation> = new Emitter();

export function navigate(path: string, options?: Omit<Navigation, "path">): void {
  navigationRequested.emit({ path, ...options });
}
