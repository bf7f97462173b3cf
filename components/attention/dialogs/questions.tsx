// Answers Claude's questions: by a choice, several, or in the user's own words.

import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import type { DialogOption, Question } from "../../../protocol/dialogs.ts";
import { Choice, TextInput } from "../../ui/field.tsx";
import { submits } from "../../ui/use_action.ts";
import { useKeys } from "../../ui/use_keys.ts";
import { type Reply, ReplyButton } from "./reply.tsx";

interface Draft {
  labels: string[];
  text: string;
}

const BLANK: Draft = { labels: [], text: "" };
const answerOf = ({ labels, text }: Draft): string[] => text.trim() ? [...labels, text.trim()] : labels;

interface QuestionsProps {
  /** The card's heading, which a question need not repeat. */
  title: string;
  questions: Question[];
  options: DialogOption[];
  reply: Reply;
}

export function Questions({ title, questions, options, reply }: QuestionsProps): VNode {
  const [drafts, setDrafts] = useState<Record<number, Draft>>({});
  const answers = Object.fromEntries(questions.map(({ question }, i) => [question, answerOf(drafts[i] ?? BLANK)]));
  const complete = Object.values(answers).every((answer) => answer.length > 0);
  const [first] = questions;
  // With nothing else to fill in, a tap on an option is the answer.
  const oneTap = questions.length === 1 && first && !first.multiSelect ? first : undefined;
  const choices = oneTap?.options.map(({ label }) => () => reply.send({ answers: { [oneTap.question]: [label] } }));
  useKeys(reply.hasKeys && choices ? Object.fromEntries(choices.map((choose, index) => [index + 1, choose])) : {});

  return (
    <form onSubmit={submits(() => complete && reply.send({ answers }))}>
      {questions.map((question, index) => {
        const draft = drafts[index] ?? BLANK;
        const update = (draft: Draft): void => {
          const next = { ...drafts, [index]: draft };
          setDrafts(next);
          reply.noteTyped(Object.values(next).map(({ text }) => text).filter(Boolean).join("\n"));
        };
        return (
          <fieldset key={index} class="mx-3 mt-2 flex min-w-0 flex-col gap-1.5">
            <legend class={question.question === title ? "sr-only" : "mb-1.5 text-sm wrap-anywhere"}>
              {question.question}
            </legend>
            {choices
              ? question.options.map((option, i) => (
                <ReplyButton key={i} reply={reply} shortcut={String(i + 1)} onClick={choices[i]}>
                  <OptionText {...option} />
                </ReplyButton>
              ))
              : <Choices question={question} draft={draft} onChange={update} />}
            <TextInput
              aria-label={`Your own answer to: ${question.question}`}
              placeholder="Something else"
              value={draft.text}
              onInput={({ currentTarget }) =>
                update({ labels: question.multiSelect ? draft.labels : [], text: currentTarget.value })}
            />
          </fieldset>
        );
      })}
      <div class="flex flex-wrap gap-2 p-3 pt-2">
        {(!oneTap || complete) && (
          <ReplyButton reply={reply} type="submit" variant="primary" class="max-sm:flex-1" disabled={!complete}>
            Send answer
          </ReplyButton>
        )}
        {options.filter(({ intent }) => intent === "deny").map(({ id }) => (
          <ReplyButton
            key={id}
            reply={reply}
            variant="ghost"
            onClick={() => reply.send({ optionId: id })}
          >
            Decline to answer
          </ReplyButton>
        ))}
      </div>
    </form>
  );
}

function Choices(props: { question: Question; draft: Draft; onChange(draft: Draft): void }): VNode {
  const { question: { options, multiSelect }, draft: { labels, text }, onChange } = props;
  const name = useId();
  const toggled = (label: string): string[] =>
    labels.includes(label) ? labels.filter((other) => other !== label) : [...labels, label];
  return (
    <>
      {options.map((option, index) => (
        <Choice
          key={index}
          type={multiSelect ? "checkbox" : "radio"}
          name={name}
          class="rounded-md border px-3 py-1 has-checked:border-accent has-checked:bg-accent-soft"
          checked={labels.includes(option.label)}
          onChange={() =>
            onChange(multiSelect ? { labels: toggled(option.label), text } : { labels: [option.label], text: "" })}
        >
          <OptionText {...option} />
        </Choice>
      ))}
    </>
  );
}

function OptionText({ label, description }: Question["options"][number]): VNode {
  return (
    <span class="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 text-left wrap-anywhere">
      <span class="font-medium">{label}</span>
      {description && <span class="text-xs font-normal text-muted">{description}</span>}
    </span>
  );
}
