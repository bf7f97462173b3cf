// An answer, checked against the dialog that it names.

import type { Answer, Dialog, Question } from "../../protocol/dialogs.ts";
import type { Choice } from "../agents/adapter.ts";
import { Refusal } from "../platform/refusal.ts";

export function choiceOf({ options, questions }: Dialog, { optionId, text: typed, answers }: Answer): Choice {
  const text = typed?.trim() || undefined;
  if (options.length === 0 && !questions) {
    throw new Refusal("conflict", "Cannot answer from here: the session waits in another terminal", "not_answerable");
  }
  if (questions && answers) {
    return { answers: new Map(questions.map((question) => [question, answerTo(question, answers)])) };
  }
  // A reason on its own is a denial.
  const option = options.find(({ id, intent }) => optionId === undefined ? text && intent === "deny" : id === optionId);
  if (option) return { option, text };
  const expected = [...questions ? ["answers"] : [], `an optionId of ${options.map(({ id }) => `"${id}"`).join(", ")}`];
  const given = optionId === undefined ? "nothing" : `"${optionId}"`;
  throw new Refusal("invalid", `Cannot answer with ${given}: this dialog takes ${expected.join(", or ")}`);
}

function answerTo({ question, multiSelect }: Question, answers: Record<string, string[]>): string[] {
  const given = Object.hasOwn(answers, question) ? answers[question] : undefined;
  const labels = [...new Set(given?.filter((label) => label.trim()))];
  if (labels.length === 0) throw new Refusal("invalid", `Cannot answer: "${question}" has no answer`);
  if (labels.length > 1 && !multiSelect) {
    throw new Refusal("invalid", `Cannot answer: "${question}" takes one answer, and got ${labels.length}`);
  }
  return labels;
}
