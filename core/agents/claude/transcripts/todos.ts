// Claude's to-do list, replayed from the tool calls that keep it.

import type { Todo } from "../../../../protocol/conversation.ts";
import { type Fields, fields, list, oneLine, text } from "../../../history/records.ts";

const TODO_CHARS = 300;

/** `TodoWrite` replaces the whole list. `TaskCreate` and `TaskUpdate` change one item, once their result confirms it. */
export class TodoList {
  #items = new Map<string, Todo>();
  readonly #awaited = new Map<unknown, Fields>();

  get items(): Todo[] {
    return [...this.#items.values()];
  }

  get awaitsResults(): boolean {
    return this.#awaited.size > 0;
  }

  called({ id, name, input }: Fields): void {
    if (name === "TaskCreate" || name === "TaskUpdate") this.#awaited.set(id, fields(input));
    if (name !== "TodoWrite") return;
    const todos = list(fields(input).todos).map(fields);
    this.#items = new Map(todos.map(({ content, status }, index) => [`todo-${index}`, todo(content, status)]));
  }

  answered(block: Fields, details: Fields): void {
    const input = this.#awaited.get(block.tool_use_id);
    this.#awaited.delete(block.tool_use_id);
    if (!input || block.is_error === true || details.success === false) return;

    const created = text(fields(details.task).id);
    const id = created || text(input.taskId);
    const before = this.#items.get(id);
    // Claude Code clears a finished list, and starts another.
    if (created && this.items.every(({ status }) => status === "completed")) this.#items.clear();
    if (input.status === "deleted") this.#items.delete(id);
    else if (created) this.#items.set(id, todo(input.subject, "pending"));
    else if (before) this.#items.set(id, todo(input.subject ?? before.text, input.status ?? before.status));
  }
}

function todo(words: unknown, status: unknown): Todo {
  return {
    text: oneLine(text(words), TODO_CHARS),
    status: status === "in_progress" || status === "completed" ? status : "pending",
  };
}
