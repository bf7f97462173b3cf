// Comments that are still being written, one for each file. They outlast folding, paging and a reload.

import { type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Anchor } from "../../../protocol/changes.ts";

/** It holds all of its form's state, since the form is made anew wherever the draft's line goes. */
export class Draft {
  readonly anchor: Signal<Anchor>;
  readonly text: Signal<string>;
  readonly saving: Signal<boolean> = signal(false);
  /** The next line that is picked ends a range. A phone has no Shift key to say so. */
  readonly extending: Signal<boolean> = signal(false);
  readonly error: Signal<string | null> = signal(null);
  /** Set while the draft should have the focus and its form is not there to take it. */
  selection?: [start: number, end: number];
  /** Gets the focus back when the draft is closed. */
  opener?: HTMLElement;
  readonly #key: string;

  constructor(key: string, anchor: Anchor, text: string) {
    this.#key = key;
    this.anchor = signal(anchor);
    this.text = signal(text);
  }

  update({ anchor = this.anchor.value, text = this.text.value }: { anchor?: Anchor; text?: string }): void {
    this.anchor.value = anchor;
    this.text.value = text;
    if (text === "") localStorage.removeItem(this.#key);
    else localStorage.setItem(this.#key, JSON.stringify({ anchor, text }));
  }
}

export class Drafts {
  /** By path. */
  readonly all: Signal<Map<string, Draft>> = signal(new Map());
  readonly #prefix: string;

  constructor(readonly worktreeId: string) {
    this.#prefix = `comment-draft:${worktreeId}:`;
  }

  load(): void {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    this.all.value = new Map(stored.map((key) => {
      const { anchor, text }: { anchor: Anchor; text: string } = JSON.parse(localStorage.getItem(key)!);
      return [anchor.path, new Draft(key, anchor, text)];
    }));
  }

  /** If the file has a draft already, that moves to this line with its text. */
  open(anchor: Anchor): void {
    const draft = this.all.value.get(anchor.path) ?? new Draft(this.#prefix + anchor.path, anchor, "");
    draft.selection = [draft.text.value.length, draft.text.value.length];
    draft.opener = document.activeElement as HTMLElement;
    draft.extending.value = false;
    draft.update({ anchor });
    this.all.value = new Map(this.all.value).set(anchor.path, draft);
  }

  close(draft: Draft): void {
    draft.update({ text: "" });
    this.all.value = new Map([...this.all.value].filter(([, other]) => other !== draft));
    draft.opener?.focus();
  }
}

export function useDrafts(worktreeId: string): Drafts {
  const drafts = useMemo(() => new Drafts(worktreeId), [worktreeId]);
  useLayoutEffect(() => drafts.load(), [drafts]);
  return drafts;
}
