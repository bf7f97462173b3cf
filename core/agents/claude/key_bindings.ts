// Which keys send, stash and stop, as the user has bound them in Claude Code's `keybindings.json`.

import { join } from "node:path";
import * as v from "valibot";
import { KEYS } from "../screen/keys.ts";

/** The bytes to send for each. Undefined where the user has left it no key that a terminal can press. */
export type ChatKeys = Record<keyof typeof DEFAULTS, string | undefined>;

const DEFAULTS = {
  submit: { key: "enter", bytes: KEYS.enter },
  stash: { key: "ctrl+s", bytes: KEYS.ctrlS },
  cancel: { key: "escape", bytes: KEYS.escape },
};

const ALIASES: Record<string, string> = {
  ...{ return: "enter", esc: "escape", control: "ctrl" },
  ...{ opt: "alt", option: "alt", meta: "alt", cmd: "super", command: "super", win: "super" },
};
/** As the kitty keyboard protocol numbers them. Claude Code reads it whether or not the terminal has offered it. */
const MODIFIERS = new Map(Object.entries({ shift: 1, alt: 2, ctrl: 4, super: 8 }));
const NAMED_KEYS = new Map(Object.entries({ enter: 13, escape: 27, tab: 9, space: 32, backspace: 127 }));

const Block = v.object({ context: v.literal("Chat"), bindings: v.record(v.string(), v.nullable(v.string())) });
const File = v.pipe(v.string(), v.parseJson(), v.object({ bindings: v.array(v.unknown()) }));

export async function readChatKeys(configDir: string): Promise<ChatKeys> {
  return chatKeysOf(await Deno.readTextFile(join(configDir, "keybindings.json")).catch(() => ""));
}

/** Like Claude Code, it falls back to the defaults for a file that it cannot read. */
export function chatKeysOf(json: string): ChatKeys {
  const file = v.safeParse(File, json.replace(/^\ufeff/, ""));
  const blocks = file.success ? file.output.bindings.filter((block) => v.is(Block, block)) : [];
  const bound = new Map(
    blocks.flatMap(({ bindings }) => Object.entries(bindings)).map(([keys, to]) => [normalize(keys), to]),
  );
  const keyFor = (action: keyof ChatKeys): string | undefined => {
    const { key, bytes } = DEFAULTS[action];
    const isTaken = bound.entries().some(([keys, to]) =>
      keys === key ? to !== `chat:${action}` : to && keys.startsWith(`${key} `)
    );
    if (!isTaken) return bytes;
    return bound.entries().filter(([, to]) => to === `chat:${action}`).map(([keys]) => encode(keys)).find(Boolean);
  };
  return { submit: keyFor("submit"), stash: keyFor("stash"), cancel: keyFor("cancel") };
}

function normalize(keys: string): string {
  return keys.trim().toLowerCase().replace(/\s+/g, " ").replace(
    /[a-z]+/g,
    (name) => Object.hasOwn(ALIASES, name) ? ALIASES[name]! : name,
  );
}

/** `keys` is one keystroke, or several with spaces between them. */
function encode(keys: string): string | undefined {
  const strokes = keys.split(" ").map((stroke) => {
    const names = stroke.split("+");
    const key = names.pop() ?? "";
    const code = key.length === 1 ? key.charCodeAt(0) : NAMED_KEYS.get(key);
    const modifiers = names.reduce((sum, name) => sum + (MODIFIERS.get(name) ?? NaN), 0);
    if (code === undefined || Number.isNaN(modifiers)) return undefined;
    return modifiers === 0 ? String.fromCharCode(code) : `\x1b[${code};${modifiers + 1}u`;
  });
  return strokes.includes(undefined) ? undefined : strokes.join("");
}
