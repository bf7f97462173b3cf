// Makes a session's output fit for the user's own terminal, which must answer no query and lose no scrollback.
// deno-lint-ignore-file no-control-regex

import { Buffer } from "node:buffer";
import { RESET } from "../../protocol/terminal.ts";

/** The body of an OSC, DCS or APC string cannot hold ESC, CAN or SUB. */
const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_][^\x07\x18\x1a\x1b]*(?:\x07|\x1b\\)|[cZ])|\x05/g;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]P_][^\x07\x18\x1a\x1b]*\x1b?)?$/;
/** No query is this long. A longer string, such as an image, is passed on before its end has come. */
const MAX_HELD_BYTES = 4096;

/** The shim has answered these, or chosen not to. A second answer would reach the program as typing. */
const QUERY = new RegExp(
  [
    /^(\x05|\x1bZ)/, // answerback, identity
    /^\x1b\[[?>=]?[\d;]*[cnx]/, // device attributes, status, cursor position, parameters
    /^\x1b\[\??[\d;]*(\$[puw]|\*y|"v)/, // modes, and other reports of state
    /^\x1b\[(>\d*q|\?[\d;]*[umgS])/, // version, keyboard, graphics
    /^\x1b\[(1[13-689]|2[01])(;\d*)*t/, // window size, place and title
    /^\x1b\](?![0128];)\d+;(.*[;=])?\?[;\x07\x1b]/, // colours, clipboard: anything but a title or a link
    /^\x1b\]7501;/, // status reports, which are the shim's to keep
    /^\x1bP[$+]q/, // settings, terminfo
    /^\x1b_G([^;]*,)?a=q/, // images
  ].map(({ source }) => source).join("|"),
);
const SCREEN_SWITCH = /^\x1b\[\?(?:\d+;)*(?:47|1047|1049)(?:;\d+)*([hl])/;

/** Undoes what a program can set, without moving the cursor. */
const DEFAULT_MODES = [
  "\x1b[?2026l", // synchronized output
  "\x1b7\x1b[r\x1b8\x1b[!p", // margins, origin
  "\x1b[m\x1b(B\x0f\x1b]8;;\x1b\\\x1b[4l\x1b[?7h", // colours, character set, link, insertion, wrapping
  "\x1b[?25h\x1b[0 q", // cursor
  "\x1b[?1l\x1b>\x1b[<99u\x1b[>4m", // keys
  ...[9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016].map((mode) => `\x1b[?${mode}l`), // mouse, focus
  ...[5, 45, 2004, 2031, 2048].map((mode) => `\x1b[?${mode}l`), // reverse video and wrap, paste, notifications
].join("");

export class OutputFilter {
  #held = "";
  #onAlternateScreen = false;

  /** Holds back a sequence that `output` cuts short, until the rest has come. */
  pass(output: Uint8Array): Uint8Array {
    const text = this.#held + Buffer.from(output).toString("latin1");
    this.#held = text.slice(-MAX_HELD_BYTES).match(UNFINISHED)?.[0] ?? "";
    const whole = text.slice(0, text.length - this.#held.length);
    return Buffer.from(whole.replace(SEQUENCE, (sequence) => this.#translate(sequence)), "latin1");
  }

  /** What takes the terminal back to its normal screen and modes, from wherever the output so far has left it. */
  undo(): string {
    // Only when on it, since leaving the alternate screen also moves the cursor.
    const leave = this.#onAlternateScreen ? "\x1b[<99u\x1b[?1049l" : "";
    this.#onAlternateScreen = false;
    return leave + DEFAULT_MODES;
  }

  #translate(sequence: string): string {
    // In most terminals a full reset erases the scrollback too.
    if (sequence === RESET) return `${this.undo()}\x1b[H\x1b[J`;
    const switched = sequence.match(SCREEN_SWITCH);
    if (switched) this.#onAlternateScreen = switched[1] === "h";
    return QUERY.test(sequence) ? "" : sequence;
  }
}
