// The keys that give an answer in each kind of dialog.

import type { DialogOption, Question } from "../../../../protocol/dialogs.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { KEYS, printable } from "../../screen/keys.ts";
import { squeeze } from "../../screen/squeeze.ts";
import type { Paste } from "../paste.ts";
import type { Row } from "../screen/menu.ts";
import type { ScreenDialog } from "../screen/parse.ts";
import type { Choice } from "../../adapter.ts";
import type { MenuDriver } from "../../screen/menu_driver.ts";
import { isQuestion } from "./match.ts";
import { freeTextRow, optionOf } from "./reading.ts";

const PLACEHOLDER = /^(Type something|Tell Claude what|No, and tell Claude)/;

type Picker = (shown: ScreenDialog) => Row | undefined;

/** Resolves with the reason for a denial if the dialog had no room for it, so that it can follow as a prompt. */
export async function answerByKeys(
  menu: MenuDriver<ScreenDialog>,
  { option, text, answers }: Choice,
  paste: Paste,
): Promise<string | undefined> {
  if (answers) await answerQuestions(menu, answers, paste);
  else if (option) return await choose(menu, option, text, paste);
}

async function choose(
  menu: MenuDriver<ScreenDialog>,
  option: DialogOption,
  text: string | undefined,
  paste: Paste,
): Promise<string | undefined> {
  const opened = await menu.see();
  if (opened.kind === "unknown") {
    await menu.commit(opened, paste(oneLine(text ?? "")) + KEYS[option.id as keyof typeof KEYS]);
    return;
  }
  const isDenial = option.intent === "deny" && opened.kind !== "choice";
  if (isDenial && (!text || text.length > await menu.room())) {
    return await menu.commit(opened, KEYS.escape).then(() => text);
  }

  const pick: Picker = (shown) => shown.rows.find((row) => optionOf(shown, row).id === option.id);
  let shown = await menu.moveTo(pick);
  if (isDenial && shown.kind === "permission") {
    await menu.pause();
    shown = await menu.see();
    const label = pick(shown)?.label ?? "";
    if (label === "No" && /tab to amend/i.test(shown.footer)) shown = await menu.press(shown, KEYS.tab);
    else if (!isOpenField(label, shown)) return await menu.commit(shown, KEYS.escape).then(() => text);
  }
  const takesText = isDenial || (shown.kind === "question" && freeTextRow(shown)?.focused);
  if (text && takesText) shown = await type(menu, shown, text, paste);
  await menu.commit(shown);
}

/** The user, or a daemon that died, may have left it open. Only the footer tells it from a fixed label. */
function isOpenField(label: string, { footer }: ScreenDialog): boolean {
  return label.startsWith("No,") && /^\s*esc to cancel/i.test(footer);
}

async function answerQuestions(
  menu: MenuDriver<ScreenDialog>,
  answers: Map<Question, string[]>,
  paste: Paste,
): Promise<void> {
  const room = Math.floor(await menu.room());
  if (answers.entries().some(([question, labels]) => ownWordsIn(labels, question).length > room)) {
    const reason = "this dialog is answered through the screen, which has no room for more";
    throw new Refusal("invalid", `Cannot answer with over ${room} characters: ${reason}. Send the rest as a prompt`);
  }
  const [first] = answers.keys();
  let page: ScreenDialog | undefined = await menu.see();
  // Someone may have got part of the way in the terminal.
  for (let back = 0; first && page && !isQuestion(page, first.question) && back < answers.size; back++) {
    page = await menu.commit(await menu.moveTo(({ rows }) => rows[0]), KEYS.left);
  }
  for (const [question, labels] of answers) {
    await menu.see((shown) => isQuestion(shown, question.question));
    page = await menu.commit(await fillIn(menu, question, labels, paste));
  }
  if (page?.question === "") await menu.commit(await menu.moveTo(({ rows }) => rows[0]));
}

/** Leaves the cursor where Enter gives the answer. */
async function fillIn(
  menu: MenuDriver<ScreenDialog>,
  { question, options, multiSelect }: Question,
  labels: string[],
  paste: Paste,
): Promise<ScreenDialog> {
  const onPage = (pick: Picker): Picker => (shown) => isQuestion(shown, question) ? pick(shown) : undefined;
  const rowOf = (label: string): Picker =>
    onPage(({ rows }) => {
      const number = options.findIndex((option) => option.label === label) + 1;
      return rows.find((row) =>
        row.number === number && squeeze(label).startsWith(squeeze(row.head).replace(/…$/, ""))
      );
    });
  const freeRow = onPage(({ rows }) => rows.find(({ number }) => number === options.length + 1));
  const ownWords = ownWordsIn(labels, { options });

  await menu.pause();
  if (!multiSelect) {
    return ownWords ? type(menu, await menu.moveTo(freeRow), ownWords, paste) : menu.moveTo(rowOf(labels[0] ?? ""));
  }
  const tick = async (pick: Picker, checked: boolean, key: string): Promise<void> => {
    if (pick(await menu.see())?.checked !== checked) await menu.commit(await menu.moveTo(pick), key);
  };
  for (const { label } of options) await tick(rowOf(label), labels.includes(label), KEYS.space);
  if (ownWords) {
    await type(menu, await menu.moveTo(freeRow), ownWords, paste);
    // Some versions submit this field as it stood before its last change.
    for (const key of [KEYS.space, KEYS.backspace]) {
      await menu.send(await menu.see(), key);
      await menu.pause();
    }
  }
  await tick(freeRow, ownWords !== "", KEYS.enter);
  return menu.moveTo(onPage(({ rows }) => rows.find(({ number }) => number === undefined)));
}

function ownWordsIn(labels: string[], { options }: Pick<Question, "options">): string {
  return labels.filter((label) => !options.some((option) => option.label === label)).join(", ");
}

/** Replaces what the field under the cursor holds. */
async function type(
  menu: MenuDriver<ScreenDialog>,
  shown: ScreenDialog,
  text: string,
  paste: Paste,
): Promise<ScreenDialog> {
  const line = oneLine(text);
  // Some versions show only the start of a long text.
  const holdsIt = ({ focused, head, rest }: Row): boolean =>
    focused && (squeeze(head + rest).includes(squeeze(line).slice(-20)) ||
      (head.endsWith("…") && line.startsWith(head.slice(0, -1))));
  const isEmpty = shown.rows.some(({ focused, head }) => focused && PLACEHOLDER.test(head));
  await menu.send(shown, (isEmpty ? "" : KEYS.clearLine) + paste(line));
  return await menu.see(({ rows }) => rows.some(holdsIt));
}

function oneLine(text: string): string {
  return printable(text).replace(/\s*[\n\t]\s*/g, " ").trim();
}
