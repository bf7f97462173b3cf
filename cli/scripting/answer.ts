// `arboretum answer`

import { Command } from "commander";
import { Refusal } from "../../core/platform/refusal.ts";
import type { Answer, Dialog } from "../../protocol/dialogs.ts";
import type { List } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { connect } from "../control.ts";
import { printJson } from "../output.ts";
import { shortId } from "../sessions.ts";
import type { Settings } from "../settings.ts";

export function answerCommand(): Command {
  return new Command("answer")
    .description("answer a permission, a question or a plan")
    .argument("<dialog>", "its id, which `arboretum wait` prints, so that no later dialog gets the answer")
    .argument("<choice...>", "allow, deny or an option's id; or one answer for each question, a line for each choice")
    .option("--text <text>", "a reason for denying, or feedback on a plan")
    .option("--json", "print what was sent as JSON")
    .action(async (dialogId: string, choices: string[], flags: Settings & { text?: string; json?: boolean }) => {
      const api = await connect(flags.dataDir);
      const { items } = await api.get<List<SessionSummary>>("/sessions");
      const { id, dialog } = items.find(({ dialog }) => dialog?.id === dialogId) ?? {};
      if (!id || !dialog) {
        throw new Refusal(
          "conflict",
          `No open dialog has the id "${dialogId}". \`arboretum wait <session>\` prints the open one`,
        );
      }
      const answer: Answer = { dialogId, text: flags.text, ...chosenIn(dialog, choices) };
      await api.post(`/sessions/${id}/answer`, answer);
      if (flags.json) printJson({ sessionId: id, ...answer });
      else console.log(`Answered ${shortId(id)}.`);
    });
}

function chosenIn({ options, questions }: Dialog, choices: string[]): Pick<Answer, "optionId" | "answers"> {
  const [first] = choices;
  const option = options.find(({ id }) => id === first) ?? options.find(({ intent }) => intent === first);
  if (choices.length === 1 && (option || !questions)) return { optionId: option?.id ?? first };
  const expected = questions?.length ?? 1;
  if (!questions || choices.length !== expected) {
    throw new Refusal("invalid", `Cannot answer with ${choices.length} choices: this dialog takes ${expected}`);
  }
  const answers = questions.map((
    { question, multiSelect },
    at,
  ) => [question, multiSelect ? choices[at]!.split("\n") : [choices[at]]]);
  return { answers: Object.fromEntries(answers) };
}
