// Answers a dialog in a session's terminal, with care for a draft that the user has left there.

import { Refusal } from "../../../platform/refusal.ts";
import type { Session } from "../../../terminal/terminal_process.ts";
import type { Sight } from "../lookout.ts";
import { lookUntil } from "../screen/changes.ts";
import { KEYS } from "../screen/keys.ts";
import { findInputBox, hasStash } from "../screen/layout.ts";
import { answerByKeys } from "./by_keys.ts";
import type { Choice } from "./choice.ts";
import { Cursor } from "./cursor.ts";

/** If another dialog follows instead of the input box, the draft stays stashed until the next prompt is sent. */
const UNSTASH_PATIENCE_MS = 500;

/** Whether the dialog being answered is the one in sight. Undefined when that cannot be told. */
export type Recognizer = (sight: Sight) => boolean | undefined;

/** Resolves with a reason that the dialog had no room for. */
export async function typeAnswer(
  terminal: Session,
  look: () => Promise<Sight>,
  isIt: Recognizer,
  choice: Choice,
): Promise<string | undefined> {
  const cursor = new Cursor(terminal, async () => {
    const sight = await look();
    const [screen, shown, verdict] = [sight.screen, sight.reading?.shown, isIt(sight)];
    if (terminal.state.status === "exited" || !screen || !shown || verdict === false) return "gone";
    return verdict && { screen, shown };
  });

  const shown = await cursor.see();
  if (!shown.behindDraft) return await answerByKeys(cursor, choice);
  if (hasStash(await terminal.screen())) {
    throw new Refusal("conflict", "Cannot answer: send or clear the draft in the terminal first", "terminal_busy");
  }
  await cursor.press(shown, KEYS.stash);
  await cursor.pause();
  const reason = await answerByKeys(cursor, choice);
  await lookUntil(terminal, async () => {
    const screen = await terminal.screen();
    const box = findInputBox(screen);
    return box && (box.draft !== "" || !hasStash(screen) || await terminal.writeIf(screen.revision, KEYS.stash));
  }, UNSTASH_PATIENCE_MS);
  return reason;
}
