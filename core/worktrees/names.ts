// Names for new branches and directories, and lists of things in messages.

import { isTaken } from "../platform/paths.ts";

const FILLER = new Set(
  "a an the please can could would you i we to of in on for and that this it is my our".split(" "),
);
const MAX_WORDS = 5;
const MAX_CHARS = 40;

/** "Please fix the café's login page" becomes `fix-cafes-login-page`. */
export function branchFromPrompt(prompt: string): string {
  const opening = prompt.slice(0, 2000).replace(/https?:\/\/\S+/gi, endOfLink);
  const plain = opening.toLowerCase().normalize("NFD").replace(/(?<=[a-z])\p{M}+|['’]/gu, "").normalize();
  const words = plain.match(/[\p{L}\p{M}\p{N}]+/gu)?.filter((word) => !FILLER.has(word)) ?? [];
  let name = "";
  for (const word of words.slice(0, MAX_WORDS)) {
    if (name && name.length + word.length >= MAX_CHARS) break;
    name += (name && "-") + [...word].slice(0, MAX_CHARS).join("");
  }
  return name || "task";
}

/** The part of a link that tells it from others: its last segment, and the one before if that is only a number. */
function endOfLink(link: string): string {
  const segments = link.replace(/[?#].*/, "").split("/").filter(Boolean);
  return segments.slice(/^\d+\W*$/.test(segments.at(-1)!) ? -2 : -1).join(" ");
}

/** One path segment that needs no quoting in a shell. */
export function directoryFromBranch(branch: string): string {
  return branch.replace(/[^\p{L}\p{M}\p{N}._]+/gu, "-").replace(/^[-.]+|-+$/g, "") || "worktree";
}

/** `name`, or else `name-2`, `name-3` and so on. */
export function firstFree(name: string, isUsed: (candidate: string) => boolean): string {
  for (let count = 1;; count++) {
    const candidate = count === 1 ? name : `${name}-${count}`;
    if (!isUsed(candidate)) return candidate;
  }
}

/** The same for a path, which is also taken if anything is there. */
export async function firstFreePath(path: string, reserved: string[] = []): Promise<string> {
  const taken = new Set(reserved);
  while (true) {
    const candidate = firstFree(path, (it) => taken.has(it));
    if (!await isTaken(candidate)) return candidate;
    taken.add(candidate);
  }
}

/** "a, b, c and 4 more". */
export function someOf(items: string[], shown = 5): string {
  return items.slice(0, shown).join(", ") + (items.length > shown ? ` and ${items.length - shown} more` : "");
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
