// Markdown for a page that seldom shows any: plain text until the parser has been fetched.

import type { JSX } from "preact";
import { useModule } from "./use_module.ts";

const loadProse = (): Promise<typeof import("./prose.tsx")> => import("./prose.tsx");

export function Markdown({ text }: { text: string }): JSX.Element {
  const Prose = useModule(loadProse)?.Prose;
  return Prose ? <Prose text={text} /> : <div class="whitespace-pre-wrap wrap-anywhere">{text}</div>;
}
