// The keys that a phone's keyboard lacks, and a native text box whose every change is typed into the terminal.

import type { Terminal } from "@xterm/xterm";
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, CornerDownLeft } from "lucide-preact";
import type { ButtonHTMLAttributes, ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { TextInput, VERBATIM } from "../../ui/field.tsx";
import { BACKSPACE, edit, eraseUnit, keyInput, type KeyName, KEYS, needsPaste, withCtrl } from "./keys.ts";

interface KeyBarProps {
  /** Absent while it takes no keys. */
  terminal?: Terminal;
  /** The page has a composer, so the text box shows only after a tap on the terminal or on Ctrl. */
  tucked: boolean;
  /** Goes beside the text box. */
  children: ComponentChildren;
}

export function KeyBar({ terminal, tucked, children }: KeyBarProps): VNode {
  const bar = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState("");
  const [ctrl, setCtrl] = useState(false);
  const focusBox = (): void => bar.current?.querySelector("input")?.focus();

  useEffect(() => {
    const onTap = (): void => void (matchMedia("(pointer: coarse)").matches && focusBox());
    terminal?.element?.addEventListener("click", onTap);
    return () => terminal?.element?.removeEventListener("click", onTap);
  }, [terminal]);

  function startAfresh(): void {
    setTyped("");
    setCtrl(false);
  }

  /** After any key, the box no longer mirrors the program's own line. */
  function send(input: string): void {
    terminal?.input(input);
    startAfresh();
  }

  function press(name: KeyName): void {
    send(keyInput(name, { ctrl, applicationCursor: terminal?.modes.applicationCursorKeysMode ?? false }));
  }

  function onInput(text: string): void {
    if (!terminal) return;
    const keys = edit(typed, text, eraseUnit(terminal.modes));
    if (ctrl) return send(withCtrl(keys));
    terminal.input(keys);
    setTyped(text);
  }

  /** Android's keyboards insert the clipboard as if it were typed, with no paste event. */
  function onInsert(event: Event, text: string): void {
    if (!needsPaste(text)) return;
    event.preventDefault();
    // An escape could end the paste early, and have the rest run as typed.
    terminal?.paste(text.replaceAll(KEYS.Esc, ""));
    startAfresh();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter") press("Enter");
    else if (event.key === "Backspace" && !typed) send(BACKSPACE);
    else if (event.ctrlKey && event.key.length === 1) send(withCtrl(event.key));
    else return;
    event.preventDefault();
  }

  const key = (name: KeyName, face: ComponentChildren): VNode => (
    <KeyCap aria-label={name} onClick={() => press(name)}>{face}</KeyCap>
  );

  return (
    <div ref={bar} class="hidden shrink-0 border-t bg-surface text-ink touch:block" onMouseDown={keepFocus}>
      {/* On a narrow phone the row scrolls, so the keys that menus need come first. */}
      <fieldset
        aria-label="Terminal keys"
        disabled={!terminal}
        class="flex min-w-0 overflow-x-auto [scrollbar-width:none] disabled:overflow-x-hidden disabled:opacity-50"
      >
        {key("Esc", "Esc")}
        <KeyCap
          aria-pressed={ctrl}
          onClick={() => {
            setCtrl(!ctrl);
            if (!ctrl) focusBox();
          }}
        >
          Ctrl
        </KeyCap>
        {key("Left", <ArrowLeft size={16} />)}
        {key("Up", <ArrowUp size={16} />)}
        {key("Down", <ArrowDown size={16} />)}
        {key("Right", <ArrowRight size={16} />)}
        {key("Enter", <CornerDownLeft size={16} />)}
        {key("Tab", "Tab")}
        {key("Shift+Tab", "⇧Tab")}
      </fieldset>
      <div class={`flex gap-1 px-1.5 pb-1.5 ${tucked ? "not-focus-within:sr-only" : ""}`}>
        <TextInput
          {...VERBATIM}
          aria-label="Type in the terminal"
          placeholder={ctrl ? "Ctrl and…" : "Type in the terminal"}
          enterkeyhint="enter"
          class="font-mono placeholder:font-sans"
          disabled={!terminal}
          value={typed}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
          onPaste={(event) => onInsert(event, event.clipboardData?.getData("text/plain") ?? "")}
          onBeforeInput={(event) => onInsert(event, event.data ?? "")}
          onKeyDown={onKeyDown}
          onBlur={startAfresh}
        />
        {children}
      </div>
    </div>
  );
}

/** A button that took the focus would put the keyboard away. */
function keepFocus(event: MouseEvent): void {
  if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
}

function KeyCap(props: ButtonHTMLAttributes<HTMLButtonElement>): VNode {
  return (
    <button
      type="button"
      {...props}
      class="grid h-11 min-w-11 flex-1 place-items-center rounded-md text-xs font-medium -outline-offset-2 select-none active:bg-sunken aria-pressed:bg-accent-soft aria-pressed:text-accent"
    />
  );
}
