// The head of a conversation: its model, context and tokens, and Claude's to-do list.

import { Circle, CircleCheck, CircleDot, ListChecks, type LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import type { Tally, Todo } from "../../../protocol/conversation.ts";
import { count } from "../../ui/words.ts";
import { Fold } from "./fold.tsx";

const MARKS: Record<Todo["status"], [icon: LucideIcon, label: string, classes: string]> = {
  pending: [Circle, "To do", ""],
  in_progress: [CircleDot, "In progress", "font-medium text-accent"],
  completed: [CircleCheck, "Done", "text-muted line-through"],
};

export function TallyBar({ tally }: { tally: Tally | null }): VNode | null {
  if (tally && !tally.model) return null;
  return (
    <div class="border-b">
      <div class="mx-auto max-w-3xl px-3 text-sm sm:px-6">
        <p class="flex h-8 items-center gap-3 text-xs whitespace-nowrap text-muted tabular-nums">
          {tally ? <Usage {...tally} /> : "Counting tokens…"}
        </p>
        {tally && tally.todos.length > 0 && <Todos todos={tally.todos} />}
      </div>
    </div>
  );
}

function Usage({ model, contextTokens, tokens: { input, output, cacheRead, cacheWrite } }: Tally): VNode {
  const inputs = `${count(input, "token")} new, ${short(cacheRead)} read from the cache, ${
    short(cacheWrite)
  } written to it`;
  return (
    <>
      <span class="mr-auto truncate" title={model ?? ""}>{model?.replace(/^claude-|-\d{8}$/g, "")}</span>
      <span title={`${count(contextTokens, "token")} in the latest request`}>{short(contextTokens)} context</span>
      <span title={inputs}>{short(input + cacheRead + cacheWrite)} in</span>
      <span title={count(output, "token")}>{short(output)} out</span>
    </>
  );
}

function Todos({ todos }: { todos: Todo[] }): VNode {
  const done = todos.filter(({ status }) => status === "completed").length;
  const current = todos.find(({ status }) => status === "in_progress") ??
    todos.find(({ status }) => status === "pending");
  return (
    <Fold icon={ListChecks} name={`${done} of ${todos.length} done`} summary={current?.text}>
      <ul class="max-h-[30dvh] space-y-1.5 overflow-y-auto" tabIndex={0}>
        {todos.map(({ text, status }, index) => {
          const [Icon, label, classes] = MARKS[status];
          return (
            <li key={index} class={`flex gap-2 wrap-anywhere ${classes}`}>
              <Icon size={14} class="mt-0.75" role="img" aria-label={label} />
              {text}
            </li>
          );
        })}
      </ul>
    </Fold>
  );
}

function short(tokens: number): string {
  const [size, unit] = tokens >= 999_500 ? [1e6, "M"] : tokens >= 1000 ? [1e3, "k"] : [1, ""];
  const amount = tokens / size;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))}${unit}`;
}
