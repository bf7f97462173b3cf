// Completes `/` commands, skills and saved prompts, and `@` files, in a prompt's text box.

import { Bookmark, File, type LucideIcon, SquareSlash } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PromptPlace } from "../../../protocol/prompts.ts";
import { useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { complete, type Word, wordAt } from "./completion.ts";

interface Suggestion {
  icon: LucideIcon;
  label: string;
  hint?: string;
  replacement: string;
}

interface Props {
  /** The id of the text box. */
  boxId: string;
  text: string;
  onInput(text: string): void;
  agent: string;
  place: PromptPlace;
  /** Places the list beside the box. */
  class: string;
}

type ListProps = Props & { word: Word; box: HTMLTextAreaElement; onDismiss(): void };

export function Suggestions(props: Props): VNode | null {
  const box = document.getElementById(props.boxId) as HTMLTextAreaElement | null;
  const [, setCaret] = useState<number | false>();
  const [dismissedAt, setDismissedAt] = useState<string>();
  const caret = (): number | false => box !== null && document.activeElement === box && box.selectionEnd;
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["selectionchange", "focusin", "focusout"]) {
      document.addEventListener(type, () => setCaret(caret()), { signal: listening.signal });
    }
    return () => listening.abort();
  }, [box]);

  const word = wordAt(props.text, caret() || 0);
  if (!box || !word || dismissedAt === props.text) return null;
  const Source = word.sign === "/" ? Commands : Files;
  return <Source {...props} word={word} box={box} onDismiss={() => setDismissedAt(props.text)} />;
}

function Commands(props: ListProps): VNode | null {
  const { agent, place, word } = props;
  const { api } = useLive();
  const options = useResource((api) => api.agents.options(agent, place), { key: JSON.stringify([agent, place]) });
  const saved = useResource(() => api.prompts.listSaved());
  const query = word.query.toLowerCase();
  const indexIn = (text: string): number => text.toLowerCase().indexOf(query);
  const rank = (name: string): number => name === query ? 0 : indexIn(name) === 0 ? 1 : 2;
  const commands = (options.data?.commands ?? []).filter(({ name }) => indexIn(name) >= 0)
    .sort((a, b) => rank(a.name) - rank(b.name))
    .map(({ name, description, argumentHint }): Suggestion => (
      { icon: SquareSlash, label: `/${name}`, hint: description || argumentHint, replacement: `/${name}` }
    ));
  const prompts = (saved.data?.items ?? []).filter(({ text }) => indexIn(text) >= 0)
    .map(({ text }): Suggestion => ({ icon: Bookmark, label: text, replacement: text }));
  // The order is settled only once both have come, and a row must not move under a finger.
  if (!(options.data ?? options.error) || !(saved.data ?? saved.error)) return null;
  return (
    <List
      {...props}
      items={query ? [...commands, ...prompts] : [...prompts, ...commands]}
      error={options.error}
    />
  );
}

function Files(props: ListProps): VNode | null {
  const { agent, place, word: { query } } = props;
  const key = JSON.stringify([agent, place, query]);
  const { data, error } = useResource((api) => api.agents.mentions(agent, place, query), { key });
  // Until the answer comes, the last one stands in for it.
  const items = (data?.items ?? []).filter(({ path }) => path.toLowerCase().includes(query.toLowerCase()))
    .map(({ path, mention }): Suggestion => {
      const folder = path.slice(0, path.lastIndexOf("/") + 1);
      return { icon: File, label: path.slice(folder.length), hint: folder, replacement: mention };
    });
  return <List {...props} items={items} error={error} />;
}

function List(props: ListProps & { items: Suggestion[]; error: string | null }): VNode | null {
  const { items, error, box, text, word, onInput, onDismiss } = props;
  const id = useId();
  const [moved, setMoved] = useState({ text, index: 0 });
  const index = moved.text === text ? Math.min(moved.index, items.length - 1) : 0;
  const chosen = items[index];

  function accept({ replacement }: Suggestion): void {
    const next = complete(text, word, replacement);
    box.value = next.text;
    box.setSelectionRange(next.caret, next.caret);
    onInput(next.text);
  }

  const onKeyDown = useRef<(event: KeyboardEvent) => void>();
  onKeyDown.current = (event) => {
    const { key, target, isComposing, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (!chosen || target !== box || isComposing || shiftKey || ctrlKey || metaKey || altKey) return;
    const step = key === "ArrowDown" ? 1 : key === "ArrowUp" ? items.length - 1 : 0;
    const isComplete = chosen.replacement === text.slice(word.start, word.end);
    if (step) setMoved({ text, index: (index + step) % items.length });
    else if (key === "Tab" || (key === "Enter" && !isComplete)) accept(chosen);
    else if (key === "Escape") onDismiss();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown.current?.(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
  useLayoutEffect(() => {
    if (!chosen) return;
    const attributes = { "aria-controls": id, "aria-activedescendant": `${id}-${index}` };
    for (const [name, value] of Object.entries(attributes)) box.setAttribute(name, value);
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: "nearest" });
    return () => Object.keys(attributes).forEach((name) => box.removeAttribute(name));
  }, [index, chosen?.replacement]);

  const frame = `absolute inset-x-0 z-20 rounded-lg border bg-surface text-sm shadow-xl ${props.class}`;
  if (!chosen) return error ? <p role="status" class={`${frame} px-3 py-2 text-muted wrap-anywhere`}>{error}</p> : null;
  return (
    <ul
      id={id}
      role="listbox"
      aria-label="Suggestions"
      tabIndex={0}
      class={`${frame} max-h-52 overflow-y-auto p-1`}
      // The box keeps the focus, and a phone its keyboard.
      onMouseDown={(event) => event.preventDefault()}
    >
      {items.map((item, at) => (
        <li
          key={item.replacement + at}
          id={`${id}-${at}`}
          role="option"
          aria-selected={at === index}
          class="flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 hover:bg-sunken aria-selected:bg-sunken touch:min-h-11"
          onClick={() => accept(item)}
        >
          <item.icon size={16} class="text-muted" />
          <span class="truncate">{item.label}</span>
          {item.hint && <span class="min-w-0 flex-1 truncate text-xs text-muted">{item.hint}</span>}
        </li>
      ))}
    </ul>
  );
}
