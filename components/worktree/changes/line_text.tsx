// One line of code, with whatever would be invisible in it made visible.

import type { ComponentChildren, VNode } from "preact";
import type { DiffLine } from "../../../protocol/changes.ts";
import { RAW_BYTE, spellRawBytes } from "../../../protocol/raw_bytes.ts";
import type { Span } from "../../ui/text/highlight.ts";
import { type Stretch, withMarks } from "./rows.ts";

/** Controls, characters that draw nothing, and spaces other than the usual one. Within an emoji they are its parts. */
const INVISIBLE =
  /(?![\t ]|(?<=\p{So})\ufe0f|(?<=[\p{So}\p{Sk}]\ufe0f?)\u200d)[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]/u
    .source;
const HIDDEN = new RegExp(`(${INVISIBLE}|${RAW_BYTE.source})`, "u");
const HIDDEN_OR_BLANK = new RegExp(`(${INVISIBLE}|${RAW_BYTE.source}|[\t ])`, "u");
const BLANK_MARKS: Record<string, string> = { " ": "before:content-['·']", "\t": "before:content-['→']" };

interface Props {
  line: DiffLine;
  spans?: Span[];
  /** The words that changed. */
  marks?: Stretch[];
  showBlanks: boolean;
  showEnding: boolean;
}

export function LineText({ line, spans = [{ text: line.text }], marks = [], showBlanks, showEnding }: Props): VNode {
  const reveal = (text: string): ComponentChildren =>
    text.split(showBlanks ? HIDDEN_OR_BLANK : HIDDEN).map((piece, index) => index % 2 ? revealed(piece) : piece);
  const markTone = line.kind === "added" ? "bg-accent/25" : "bg-danger/25";
  return (
    <>
      {withMarks(spans, marks).map(({ text, colour, isMarked }, index) =>
        isMarked
          ? <mark key={index} class={`text-ink ${markTone}`}>{reveal(text)}</mark>
          : colour
          ? <span key={index} class={colour}>{reveal(text)}</span>
          : reveal(text)
      )}
      {showEnding && <Tag title="The line's ending">{line.crlf ? "CRLF" : "LF"}</Tag>}
      {line.fullLength && <Tag>cut short: the line has {line.fullLength.toLocaleString("en")} characters</Tag>}
    </>
  );
}

function revealed(char: string): VNode {
  const mark = BLANK_MARKS[char];
  if (mark) return <span class={`before:absolute before:text-muted ${mark} relative`}>{char}</span>;
  const byte = spellRawBytes(char);
  if (byte !== char) return <Tag title="A byte that is not UTF-8">{byte}</Tag>;
  return <Tag title="An invisible character">U+{char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}</Tag>;
}

function Tag({ title, children }: { title?: string; children: ComponentChildren }): VNode {
  return (
    <span title={title} class="mx-0.5 rounded-sm border bg-surface px-1 text-[10px] text-muted select-none">
      {children}
    </span>
  );
}
