// What a script printed, in its colours.

import Anser from "anser";
import type { CSSProperties, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

/** The sixteen named colours, light enough to read on the terminal's ground. A bright one shares its plain one's. */
const PALETTE: Record<string, string> = {
  black: "#8b949e",
  red: "#fa8a80",
  green: "#56c987",
  yellow: "#e3c565",
  blue: "#8bbcfa",
  magenta: "#d0a2f5",
  cyan: "#6fd3dc",
  white: "#e4e4e7",
};

/** Follows its end, unless the user has scrolled up. */
export function ScriptOutput({ label, styled }: { label: string; styled: string }): VNode | null {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  const spans = useMemo(() => spansOf(styled), [styled]);
  useLayoutEffect(() => void (following.current && box.current?.scrollTo(0, box.current.scrollHeight)), [styled]);
  if (!styled) return null;
  return (
    <pre
      ref={box}
      role="log"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: it }) => (following.current = it.scrollHeight - it.scrollTop - it.clientHeight < 20)}
      class="max-h-72 min-h-10 overflow-y-auto rounded-md border bg-terminal px-3 py-2 font-mono text-xs leading-5 whitespace-pre-wrap text-terminal-ink scheme-dark wrap-anywhere"
    >{spans}</pre>
  );
}

function spansOf(styled: string): VNode[] {
  const named = Anser.ansiToJson(styled, { use_classes: true, remove_empty: true });
  const exact = Anser.ansiToJson(styled, { remove_empty: true });
  return named.map(({ content, fg, bg, decorations }, index) => {
    const style: CSSProperties = {
      // A label such as PASS has a ground of its own, and the named colours are all light.
      color: bg ? "var(--color-terminal)" : colourOf(fg, exact[index]?.fg),
      background: colourOf(bg, exact[index]?.bg),
      fontWeight: decorations.includes("bold") ? 600 : undefined,
      opacity: decorations.includes("dim") ? 0.7 : undefined,
    };
    return <span key={index} style={style}>{content}</span>;
  });
}

function colourOf(name: string | null, rgb?: string | null): string | undefined {
  return PALETTE[name?.replace(/^ansi-(bright-)?/, "") ?? ""] ?? (rgb ? `rgb(${rgb})` : undefined);
}
