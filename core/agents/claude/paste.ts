// How text is pasted into each release of Claude Code.

import { isOlder } from "../../platform/compare_versions.ts";
import { paste, pasteWhole } from "../screen/keys.ts";

export type Paste = (text: string) => string;

/** Of pastes that arrive together, 2.1.126 keeps only the last. Releases this old do not mark a long paste as quoted. */
const KEEPS_EVERY_PIECE_SINCE = "2.1.175";

/** `version` is the registry's, which has none during start-up dialogs. */
export function pasteFor(version: string | undefined): Paste {
  return version && isOlder(version, KEEPS_EVERY_PIECE_SINCE) ? pasteWhole : paste;
}
