// Changes a running session's model, effort or permission mode by keys, and checks each key by its effect.
//
// `/model X`, `/effort X`, and Enter or a digit in their menus all change the user's default for new sessions. So the
// bare command is submitted with a single Enter, and the choice is made with `s`, which is for this session only.

import { setTimeout as delay } from "node:timers/promises";
import { type AgentModel, type Controls, findModel } from "../../../../protocol/controls.ts";
import type { Screen } from "../../../terminal/shim/protocol.ts";
import type { TerminalProcess } from "../../../terminal/terminal_process.ts";
import type { SendResult, StatusReported } from "../../adapter.ts";
import { KEYS } from "../../screen/keys.ts";
import { waitForScreen } from "../../screen/wait.ts";
import { InputBoxDriver } from "../../screen/input_box_driver.ts";
import { squeeze } from "../../screen/squeeze.ts";
import type { PromptSender } from "../prompt_sender.ts";
import { type ControlMenu, readControlMenu, readMode, readSetTo } from "../screen/controls.ts";
import { draftReader } from "../screen/draft.ts";
import { findInputBox } from "../screen/layout.ts";
import { EFFORTS } from "./flags.ts";

/** A new menu drops the keys of its first 150 ms. In some versions, a key that follows an arrow closely acts on the row before. */
const MENU_DEAF_MS = 200;
/** More than twice round the models or the levels. */
const MAX_STEPS = 50;
/** Where one press of Shift+Tab leads. Past these it depends on the version and the account. */
const NEXT_MODE: Record<string, string> = { default: "acceptEdits", acceptEdits: "plan" };
const NO_REACTION = "Claude did not react to the keys as expected. Change it in the terminal";

export interface ControlSources {
  terminal: TerminalProcess;
  sender: PromptSender;
  /** Each reads its source now. */
  isIdle(): boolean;
  readStatus(): StatusReported | undefined;
  readModels(): Promise<AgentModel[]>;
}

export class ControlDriver {
  /** The menu on screen is this driver's, and no question to the user. */
  hasMenu = false;
  readonly #sources: ControlSources;
  readonly #terminal: TerminalProcess;

  constructor(sources: ControlSources) {
    this.#sources = sources;
    this.#terminal = sources.terminal;
  }

  async set(name: keyof Controls, value: string): Promise<SendResult> {
    if (name === "permissionMode") return await this.#cycleTo(value);
    if (!this.#sources.isIdle()) return { sent: false };
    if (name === "effort") {
      const isSet = (screen: Screen): boolean =>
        this.#sources.readStatus()?.effort === value || readSetTo(screen)?.startsWith(value) === true;
      const isAbove = (level: string): boolean => EFFORTS.indexOf(level) > EFFORTS.indexOf(value);
      return await this.#choose("effort", value, isSet, (level) => isAbove(level) ? KEYS.left : KEYS.right);
    }
    const model = findModel(await this.#sources.readModels(), value);
    if (!model) throw new Error("Claude Code no longer offers it");
    const isSet = (screen: Screen): boolean =>
      this.#sources.readStatus()?.model === model.fullId || namesModel(readSetTo(screen), model);
    return await this.#choose("model", squeeze(model.name), isSet, () => KEYS.down);
  }

  /** Closes the menus, and erases a command that was typed and not submitted. */
  async abandon(): Promise<void> {
    for (let menu; (menu = readControlMenu(await this.#terminal.screen()));) {
      const { kind } = menu;
      await this.#press(KEYS.escape, (screen) => readControlMenu(screen)?.kind === kind);
      if (!await this.#until((screen) => readControlMenu(screen)?.kind !== kind)) return;
    }
    const draft = findInputBox(await this.#terminal.screen())?.draft ?? "";
    const { isIdle } = this.#sources;
    if (/^\/(model|effort)$/.test(draft)) {
      await new InputBoxDriver(this.#terminal, isIdle, draftReader(isIdle)).erase(draft);
    }
  }

  /** The modes in between may allow more than either end, so during a turn only a single step is taken. */
  async #cycleTo(target: string): Promise<SendResult> {
    const passed = new Set<string>();
    let mode = this.#sources.isIdle() ? await this.#until(readMode) : readMode(await this.#terminal.screen());
    const start = mode;
    if (!mode && this.#sources.isIdle()) throw new Error("Claude's screen does not show its mode");
    // After a whole round it is back in the mode that it began in.
    while (mode && mode !== target && !passed.has(mode)) {
      const from: string = mode;
      if (from === start && !this.#sources.isIdle() && NEXT_MODE[from] !== target) return { sent: false };
      passed.add(from);
      // In a permission dialog, the same key allows every edit.
      if (!await this.#press(KEYS.shiftTab, (screen) => readMode(screen) === from)) return { sent: false };
      mode = await this.#until((screen) => readMode(screen) !== from && readMode(screen));
      if (!mode && findInputBox(await this.#terminal.screen())) throw new Error(NO_REACTION);
    }
    if (mode && mode !== target) throw new Error("this session does not offer it");
    return { sent: mode === target };
  }

  async #choose(
    kind: "model" | "effort",
    target: string,
    isSet: (screen: Screen) => boolean,
    arrowFrom: (choice: string) => string,
  ): Promise<SendResult> {
    this.hasMenu = true;
    try {
      const command = { id: kind, text: `/${kind}`, imagePaths: [] };
      const opened = await this.#sources.sender.send(command, () => Promise.resolve(), { maxEnters: 1 });
      if (!opened.sent) {
        return {
          sent: false,
          obstacle: opened.obstacle?.replace("this prompt will be sent", "the change will be made"),
        };
      }
      await this.#pick(kind, target, arrowFrom);
      await this.#confirm();
      if (!await this.#until((screen) => this.#sources.isIdle() && isSet(screen))) {
        throw new Error(NO_REACTION);
      }
      return { sent: true };
    } catch (error) {
      await this.abandon();
      throw error;
    } finally {
      this.hasMenu = false;
    }
  }

  /** A key is pressed only while the menu reads as it did, so a frame that was half drawn costs just another look. */
  async #pick(kind: string, target: string, arrowFrom: (choice: string) => string): Promise<void> {
    const passed: string[] = [];
    let left: string | undefined;
    for (let step = 0; step < MAX_STEPS; step++) {
      const menu = await this.#until((screen) => {
        const menu = readControlMenu(screen);
        return !!menu?.choice && menu.choice !== left && menu;
      });
      if (menu?.kind !== kind) break;
      const { choice } = menu;
      if (step === 0 || choice === target) await delay(MENU_DEAF_MS);
      // One return to a choice can be a misread frame. Two mean that the keys go round.
      if (choice !== target && passed.filter((it) => it === choice).length === 2) {
        throw new Error("this session does not offer it");
      }
      const isPressed = await this.#pressIn(menu, choice === target ? "s" : arrowFrom(choice));
      if (isPressed && choice === target) return;
      if (isPressed) passed.push(choice);
      left = isPressed ? choice : undefined;
    }
    throw new Error(NO_REACTION);
  }

  /** Once the conversation has a reply, Claude warns that its cache will be lost. */
  async #confirm(): Promise<void> {
    const next = await this.#until((screen) =>
      (findInputBox(screen) || readControlMenu(screen)?.choice.startsWith("Yes")) && screen
    );
    if (!next) throw new Error("this version of Claude Code would also change your default for new sessions");
    const warning = readControlMenu(next);
    if (!warning) return;
    await delay(MENU_DEAF_MS);
    if (warning.kind === "confirmation" && await this.#pressIn(warning, KEYS.enter, next.inputs)) return;
    throw new Error("someone is using the terminal. Try again");
  }

  /** With `inputs`, only if nobody has pressed a key since: their Esc could have brought back the menu where Enter saves. */
  #pressIn({ kind, choice }: ControlMenu, key: string, inputs?: number): Promise<boolean> {
    return this.#press(key, (screen) => {
      const menu = readControlMenu(screen);
      return menu?.kind === kind && menu.choice === choice && (inputs ?? screen.inputs) === screen.inputs;
    });
  }

  /** A refused write means that the screen has moved on, so it looks again. */
  async #press(key: string, fits: (screen: Screen) => boolean): Promise<boolean> {
    const result = await this.#until(async (screen) =>
      fits(screen) ? await this.#terminal.writeIf(screen.revision, key) && "pressed" : "unfit"
    );
    return result === "pressed";
  }

  #until<T>(read: (screen: Screen) => T | false | undefined | Promise<T | false>): Promise<T | undefined> {
    return waitForScreen(this.#terminal, async () => await read(await this.#terminal.screen()));
  }
}

/** For a session with no status line. Claude puts the version after the family's name, and names the default by what it is. */
function namesModel(setTo: string | undefined, { id, name }: AgentModel): boolean {
  if (!setTo) return false;
  if (id === "default") return /default/i.test(setTo);
  return setTo.startsWith(name.split(" ")[0] ?? name) && setTo.includes("1M") === /\[1m\]/i.test(id);
}
