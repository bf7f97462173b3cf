import assert from "node:assert/strict";
import { readControlMenu, readMode, readSetTo } from "../../../core/agents/claude/screen/controls.ts";

const grid = (cols: number, ...lines: string[]) => ({ cols, lines, undimmed: lines });
const menu = (cols: number, ...lines: string[]) => readControlMenu(grid(cols, "▔".repeat(cols), ...lines));
const box = (above: string[], footer: string) => grid(40, ...above, "─".repeat(40), "❯", "─".repeat(40), footer);

Deno.test("the menus of /model and /effort are read at any width, and a permission request is neither", () => {
  const row = ["  ❯ 1. Default         ✔  Use the", "       (recommended)      default model", "    ↓ 4 more"];
  assert.equal(menu(42, "  Select model", ...row)?.choice, "Default(recommended)");
  assert.equal(menu(42, "  Effort", "        low ›")?.choice, "low");
  assert.equal(menu(42, "  Effort", "      ‹ max")?.choice, "max");
  assert.equal(menu(80, "  Effort", "  ───────────▲──────────", "  low     medium     high")?.choice, "medium");
  assert.equal(menu(42, "  Bash command", "  Switch model?", "  ❯ 1. Yes", "    2. No"), undefined);
});

Deno.test("the mode is read only below the input box, and a result only from the latest command", () => {
  assert.equal(readMode(box([], "  ⏵⏵ accept edits on (shift+tab to cycle)")), "acceptEdits");
  assert.equal(readMode(box(["  ⏸ plan mode on"], "")), undefined);
  const earlier = ["❯ /model", "  ⎿  Set model to Opus 4.8 for this", "     session only"];
  assert.equal(readSetTo(box(earlier, "")), "Opus4.8forthis");
  assert.equal(readSetTo(box([...earlier, "❯ /effort", "  ⎿  Cancelled"], "")), undefined);
});
