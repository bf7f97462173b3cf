// A block of code or output. It is readable at once, and takes its colours when the highlighter has been fetched.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useModule } from "./use_module.ts";

const loadHighlighter = (): Promise<typeof import("./highlight.ts")> => import("./highlight.ts");

export const CODE_FRAME = "rounded-md border border-line bg-sunken font-mono text-xs leading-5";

interface Props {
  text: string;
  /** A name or a file extension. */
  language?: string;
  /** Output wraps. Code keeps its lines, and scrolls. */
  wrap?: boolean;
}

export function CodeBlock({ text, language, wrap }: Props): JSX.Element {
  const highlighter = useModule(loadHighlighter, Boolean(language));
  const content = useMemo(() => {
    if (!highlighter || !language) return text;
    const spans = highlighter.highlight(text, language);
    return spans.map(({ text, colour }, index) => colour ? <span key={index} class={colour}>{text}</span> : text);
  }, [highlighter, text, language]);
  const overflow = wrap ? "whitespace-pre-wrap wrap-anywhere" : "overflow-x-auto";
  return (
    <pre
      class={`${CODE_FRAME} px-3 py-2 ${overflow}`}
      tabIndex={wrap ? undefined : 0}
    ><code>{content}</code></pre>
  );
}
