// Paths in a text, as links to their files. Outside a provider they stay text.

import { type ComponentChildren, type Context, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";

export interface LinkedFile {
  href: string;
  /** Shows the file without loading a page. */
  open(): void;
  /** Only where a text may show pictures. */
  pictureUrl?: string;
}

/** Takes a path as it was written, perhaps with a line, as in `src/cart.ts:12`. */
export type FindFile = (reference: string) => LinkedFile | undefined;

export const NO_FILES: FindFile = () => undefined;
export const FileLinks: Context<FindFile> = createContext(NO_FILES);

/** Without a folder, only the extension tells `cart.ts` from `cart.total`. */
const EXTENSIONS =
  "[cm]?[jt]sx?|jsonc?|md|txt|ya?ml|toml|lock|s?css|html|vue|py|rb|go|rs|java|kt|swift|[ch](?:pp)?|cs|" +
  "php|sh|sql|png|jpe?g|gif|webp|svg";
const NAME = String.raw`[\p{L}\p{N}_@.\[\]-]`;
const LINE = String.raw`(?::\d+(?:[:-]\d+)?)?`;
const WITH_FOLDER = String.raw`/?(?:${NAME}+/)+${NAME}*\.[a-z]\w*${LINE}`;
const WHOLE_PATH = new RegExp(String.raw`^(?:${WITH_FOLDER}|${NAME}+\.(?:${EXTENSIONS})${LINE})$`, "u");
const PATH_IN_TEXT = new RegExp(String.raw`(?<=^|[\s("'])(${WITH_FOLDER})`, "u");

export function looksLikePath(text: string): boolean {
  return WHOLE_PATH.test(text);
}

export function FileLink({ reference, children }: { reference: string; children: ComponentChildren }): VNode {
  const file = useContext(FileLinks)(reference);
  if (!file) return <>{children}</>;
  function onClick(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    file?.open();
  }
  return (
    <a href={file.href} onClick={onClick} class="underline decoration-muted underline-offset-2 hover:text-accent">
      <FileLinks.Provider value={NO_FILES}>{children}</FileLinks.Provider>
    </a>
  );
}

/** In running text, only a path with a folder is taken for one. */
export function withFileLinks(text: string): ComponentChildren {
  return text.split(PATH_IN_TEXT).map((piece, index) =>
    index % 2 ? <FileLink key={index} reference={piece}>{piece}</FileLink> : piece
  );
}
