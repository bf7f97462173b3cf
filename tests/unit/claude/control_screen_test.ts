import assert from "node:assert/strict";
import { ControlDriver } from "../../../core/agents/claude/controls/control_driver.ts";
import { readControlMenu, readMode, readSetTo } from "../../../core/agents/claude/screen/controls.ts";
import { KEYS } from "../../../core/agents/screen/keys.ts";
import { Emitter } from "../../../protocol/emitter.ts";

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

Deno.test("an effort is reached though one frame is misread, and one that the slider lacks is refused", async () => {
  const levels = ["low", "high", "max"];
  const slider = (level: string) => grid(40, "▔".repeat(40), "  Effort", `      ‹ ${level}`);
  let [at, isOpen] = [2, false];
  /** Shown once each after the first key, before that takes effect. */
  let lagging: string[] | undefined;
  const terminal = {
    screenChanged: new Emitter(),
    screen: () => Promise.resolve(isOpen ? slider(lagging?.shift() ?? levels[at]!) : box([], "")),
    writeIf(_: number, key: string) {
      lagging ??= ["ma", "max", "max"];
      if (key === KEYS.left || key === KEYS.right) at += key === KEYS.left ? -1 : 1;
      else isOpen = false;
      return Promise.resolve(true);
    },
  };
  const driver = new ControlDriver({
    terminal,
    sender: { send: () => Promise.resolve({ sent: isOpen = true }) },
    isIdle: () => true,
    readStatus: () => ({ effort: levels[at] }),
  } as never);
  assert.deepEqual([await driver.set("effort", "low"), levels[at]], [{ sent: true }, "low"]);
  await assert.rejects(driver.set("effort", "medium"), /does not offer it/);
});
