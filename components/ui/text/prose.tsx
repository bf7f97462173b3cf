// Untrusted Markdown as Preact nodes. No string ever becomes HTML, and nothing is fetched from elsewhere.

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren, JSX } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { CodeBlock } from "./code.tsx";
import { FileLink, FileLinks, looksLikePath, NO_FILES, withFileLinks } from "./file_link.tsx";

/** Deeper nesting is shown as it was written. */
const MAX_DEPTH = 24;
const BLOCKS = "min-w-0 space-y-2.5";
const ALIGNMENT = { left: "text-left", center: "text-center", right: "text-right" };
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

type Render = (tokens: Token[]) => ComponentChildren;

export function Prose({ text }: { text: string }): JSX.Element {
  return useMemo(() => <div class={`${BLOCKS} leading-relaxed wrap-anywhere`}>{parse(text)}</div>, [text]);
}

function parse(text: string): ComponentChildren {
  try {
    return nodes(Lexer.lex(text, { gfm: true }), 0);
  } catch {
    // marked recurses, and thousands of nested quotes end its stack.
    return <p class="whitespace-pre-wrap">{text}</p>;
  }
}

function nodes(tokens: Token[], depth: number): ComponentChildren {
  return tokens.map((token) =>
    depth < MAX_DEPTH ? node(token as MarkedToken, (inner) => nodes(inner, depth + 1)) : token.raw
  );
}

function node(token: MarkedToken, inside: Render): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    // Markdown would hide this and a link's title, and a plan must hide nothing from whoever approves it.
    case "def":
      return <p class="text-muted">{token.raw.trim()}</p>;
    case "paragraph":
      return <p class="whitespace-pre-line">{inside(token.tokens)}</p>;
    case "heading":
      // A reply's headings rank below the page's own.
      return <h3 class={`pt-1 font-semibold ${token.depth < 3 ? "text-[1.1em]" : ""}`}>{inside(token.tokens)}</h3>;
    case "code":
      return <CodeBlock text={token.text} language={token.lang?.split(/\s/)[0]} />;
    case "blockquote":
      return <blockquote class={`${BLOCKS} border-l-2 border-line pl-3 text-muted`}>{inside(token.tokens)}</blockquote>;
    case "list":
      return token.ordered
        ? <ol class="list-decimal space-y-1 pl-6" start={token.start || 1}>{inside(token.items)}</ol>
        : <ul class="list-disc space-y-1 pl-5">{inside(token.items)}</ul>;
    case "list_item":
      return <li class="space-y-1 marker:text-muted">{inside(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table table={token} inside={inside} />;
    case "hr":
      return <hr class="border-line" />;
    case "br":
      return <br />;
    case "strong":
      return <strong class="font-semibold">{inside(token.tokens)}</strong>;
    case "em":
      return <em>{inside(token.tokens)}</em>;
    case "del":
      return <del>{inside(token.tokens)}</del>;
    case "codespan":
      return (
        <code class="rounded bg-sunken px-1 py-0.5 font-mono text-[0.875em]">
          {looksLikePath(token.text) ? <FileLink reference={token.text}>{token.text}</FileLink> : token.text}
        </code>
      );
    case "link":
      return <Link href={token.href}>{inside(token.tokens)}{token.title && ` (${token.title})`}</Link>;
    case "image":
      return <Image href={token.href} text={token.text} />;
    case "html":
      return token.block ? <p class="whitespace-pre-wrap">{token.text.trimEnd()}</p> : token.text;
    case "escape":
      return token.text;
    case "text":
      if (token.tokens) return inside(token.tokens);
      return withFileLinks(token.text.replace(/&(\w+);/g, (all, name) => entity(name) ?? all));
  }
}

function entity(name: string): string | undefined {
  return Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : undefined;
}

/** Only the web, mail and a worktree's files are linked. Any other address, such as a script, is left as its words. */
function Link({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) {
    return (
      <span title={href}>
        <FileLink reference={pathIn(href)}>{children}</FileLink>
      </span>
    );
  }
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer" class="text-accent underline">
      <FileLinks.Provider value={NO_FILES}>{children}</FileLinks.Provider>
    </a>
  );
}

function Image({ href, text }: { href: string; text: string }): JSX.Element {
  const url = useContext(FileLinks)(pathIn(href))?.pictureUrl;
  const [hasFailed, setFailed] = useState(false);
  if (!url || hasFailed) return <Link href={href}>{text ? `[Image: ${text}]` : "[Image]"}</Link>;
  return <img src={url} alt={text} loading="lazy" class="inline max-w-full" onError={() => setFailed(true)} />;
}

function pathIn(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}

function Table({ table, inside }: { table: Tokens.Table; inside: Render }): JSX.Element {
  const cell = ({ header, align, tokens }: Tokens.TableCell): JSX.Element => {
    const Cell = header ? "th" : "td";
    return <Cell class={`border border-line px-2.5 py-1 ${ALIGNMENT[align ?? "left"]}`}>{inside(tokens)}</Cell>;
  };
  return (
    <div class="overflow-x-auto" tabIndex={0}>
      <table class="text-[0.93em] wrap-normal">
        <thead class="bg-sunken">
          <tr>{table.header.map(cell)}</tr>
        </thead>
        <tbody>{table.rows.map((row, index) => <tr key={index}>{row.map(cell)}</tr>)}</tbody>
      </table>
    </div>
  );
}
