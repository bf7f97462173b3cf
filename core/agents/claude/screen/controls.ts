// Reads the permission mode under the input box, and the menus of `/model` and `/effort`.

import { squeeze } from "../../screen/squeeze.ts";
import { findInputBox, type Grid, indentOf, isRule } from "./layout.ts";

const MODES: Record<string, string> = {
  "manual mode": "default",
  "accept edits": "acceptEdits",
  "plan mode": "plan",
  "auto mode": "auto",
  "bypass permissions": "bypassPermissions",
  "don't ask": "dontAsk",
};

/** `choice` is what has the cursor, without white space. It is empty if that cannot be read. */
export interface ControlMenu {
  kind: "model" | "effort" | "confirmation";
  choice: string;
}

/** Undefined while the footer is covered. Older versions name no mode when they ask each time. */
export function readMode(grid: Grid): string | undefined {
  if (!findInputBox(grid)) return undefined;
  const footer = grid.lines.slice(grid.lines.findLastIndex((line) => line.startsWith("──")) + 1);
  const name = footer.map((line) => line.match(/^\s*[⏸⏵]+ (.+?) on\b/)?.[1]).findLast(Boolean);
  if (name) return Object.hasOwn(MODES, name) ? MODES[name] : undefined;
  return footer.some((line) => line.includes("? for shortcuts")) ? "default" : undefined;
}

export function readControlMenu(grid: Grid): ControlMenu | undefined {
  if (findInputBox(grid)) return undefined;
  const page = grid.lines.slice(grid.lines.findLastIndex((line) => isRule(line, grid.cols)) + 1);
  const heading = page.find((line) => line.trim())?.trim() ?? "";
  const menu = (kind: ControlMenu["kind"], choice = ""): ControlMenu => ({ kind, choice });
  if (heading === "Select model") return menu("model", focusedLabel(page));
  if (heading === "Effort") return menu("effort", sliderLevel(page));
  if (/^(Switch model|Change effort( level)?)\?$/.test(heading)) return menu("confirmation", focusedLabel(page));
  return undefined;
}

/** What Claude says that the latest `/model` or `/effort` has set, and its words after that, without white space. */
export function readSetTo({ lines }: Grid): string | undefined {
  const command = lines.findLastIndex((line) => /^❯ \/(model|effort)\b/.test(line));
  if (command === -1) return undefined;
  return squeeze(lines.slice(command + 1).join("")).match(/^⎿Set(?:model|effortlevel)to(.+?)session/)?.[1];
}

/** A label wraps within its own column, and its description is in the next. */
function focusedLabel(page: string[]): string | undefined {
  const row = page.findIndex((line) => /^ *❯ \d+\. /.test(line));
  const column = page[row]?.match(/^ *❯ \d+\. +/)?.[0].length;
  if (!column) return undefined;
  const end = page.findIndex((line, at) => at > row && indentOf(line) !== column);
  const lines = page.slice(row, end === -1 ? undefined : end);
  return squeeze(lines.map((line) => line.slice(column).split(/ {2,}|✔/)[0]).join(""));
}

/** A wide terminal has a marker above the levels, and a narrow one shows a single level, with an arrow on each side that has more. */
function sliderLevel(page: string[]): string | undefined {
  const row = page.findIndex((line) => line.includes("▲"));
  if (row === -1) return page.join("\n").match(/(?<=‹ )\w+|\w+(?= ›)/)?.[0];
  const marker = page[row]?.indexOf("▲") ?? 0;
  const distance = ({ index, 0: word }: RegExpExecArray): number => Math.abs(index + word.length / 2 - marker);
  return [...page[row + 1]?.matchAll(/\w+/g) ?? []].sort((a, b) => distance(a) - distance(b))[0]?.[0];
}
