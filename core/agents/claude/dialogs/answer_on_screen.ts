// Answers a dialog in a session's terminal, with care for a draft that the user has left there.

import { Refusal } from "../../../platform/refusal.ts";
import type { TerminalProcess } from "../../../terminal/terminal_process.ts";
import type { Paste } from "../paste.ts";
import type { Observation } from "../session_observer.ts";
import { waitForScreen } from "../../screen/wait.ts";
import { findInputBox, hasStash } from "../screen/layout.ts";
import { answerByKeys } from "./by_keys.ts";
import type { Choice } from "../../adapter.ts";
import { MenuDriver } from "../../screen/menu_driver.ts";

/** If another dialog follows instead of the input box, the draft stays stashed until the next prompt is sent. */
const UNSTASH_PATIENCE_MS = 500;

/** Whether the dialog being answered is the one observed. Undefined when that cannot be told. */
export type Recognizer = (observation: Observation) => boolean | undefined;

/** Resolves with a reason that the dialog had no room for. */
export async function answerOnScreen(
  terminal: TerminalProcess,
  look: () => Promise<Observation>,
  isIt: Recognizer,
  choice: Choice,
  { stashKey, paste }: { stashKey: string | undefined; paste: Paste },
): Promise<string | undefined> {
  const menu = new MenuDriver(terminal, async () => {
    const observation = await look();
    const [screen, shown, verdict] = [observation.screen, observation.reading?.shown, isIt(observation)];
    if (terminal.state.status === "exited" || !screen || !shown || verdict === false) return "gone";
    return verdict && { screen, shown };
  });

  const shown = await menu.see();
  if (!shown.behindDraft) return await answerByKeys(menu, choice, paste);
  if (!stashKey || hasStash(await terminal.screen())) {
    throw new Refusal("conflict", "Cannot answer: send or clear the draft in the terminal first", "terminal_busy");
  }
  await menu.press(shown, stashKey);
  await menu.pause();
  const reason = await answerByKeys(menu, choice, paste);
  await waitForScreen(terminal, async () => {
    const screen = await terminal.screen();
    const box = findInputBox(screen);
    return box && (box.draft !== "" || !hasStash(screen) || await terminal.writeIf(screen.revision, stashKey));
  }, UNSTASH_PATIENCE_MS);
  return reason;
}
