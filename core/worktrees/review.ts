// The Changes view: a worktree's diff, viewed marks, and what the user tells Claude about it.

import { createHash } from "node:crypto";
import type { Changes, Delivery, DiffLine, FileChange, LineComment, NewComment } from "../../protocol/changes.ts";
import { MAX_PROMPT_BYTES } from "../../protocol/limits.ts";
import type { List } from "../../protocol/rest.ts";
import { subjects } from "../git/commits.ts";
import { diffLines } from "../git/diff.ts";
import { newId } from "../platform/ids.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Topics } from "../topics.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Reading } from "../repos/reading.ts";
import type { WorktreeRecord } from "../repos/records.ts";

/** Few enough to draw at once on a phone. */
const PAGE_LINES = 1000;
/** Longer than any line that a person wrote. */
const MAX_LINE_CHARS = 2000;
/** Reading a larger diff whole, for each page of it, would take too much memory. */
const MAX_FILE_LINES = 500_000;

export class Review {
  readonly #deps: Dependencies;
  readonly #topics: Topics;

  constructor(deps: Dependencies, topics: Topics) {
    this.#deps = deps;
    this.#topics = topics;
  }

  async changes(id: string): Promise<Changes> {
    const { git, reading } = await this.#deps.worktrees.inspect(id, { thorough: false });
    const record = this.#record(id);
    const [uncommitted, viewed] = [new Set(reading.status.changed), new Set(record.viewed)];
    return {
      files: filesOf(reading).map((file) => ({
        ...file,
        uncommitted: uncommitted.has(file.path),
        viewed: viewed.has(markOf(file)),
      })),
      commits: reading.ahead > 0 ? await subjects(git, reading.head, reading.base.tips) : [],
      comments: record.comments ?? [],
      target: reading.base.target,
    };
  }

  async diff(id: string, path: string, from: number): Promise<List<DiffLine>> {
    const { tracker, reading } = await this.#deps.worktrees.inspect(id, { thorough: false });
    const file = filesOf(reading).find((file) => file.path === path);
    if (!file) throw new Refusal("not_found", `"${path}" has no changes`);
    if (file.content !== "text") return { items: [] };
    const lines = await diffLines(tracker.state.scratch.git, reading.fork, reading.snapshot.commit, file);
    const to = from + PAGE_LINES;
    const items = lines.slice(from, to).map((line) =>
      line.text.length > MAX_LINE_CHARS ? { ...line, text: `${line.text.slice(0, MAX_LINE_CHARS)}…` } : line
    );
    return { items, ...to < lines.length && { next: String(to) } };
  }

  /** A mark is for one version of a file, so it lapses when the file changes again. */
  async markViewed(id: string, file: Pick<FileChange, "path" | "version">, viewed: boolean): Promise<void> {
    const { reading } = await this.#deps.worktrees.inspect(id, { thorough: false });
    const marks = new Set(this.#record(id).viewed);
    marks[viewed ? "add" : "delete"](markOf(file));
    await this.#save(id, { viewed: filesOf(reading).map(markOf).filter((mark) => marks.has(mark)) });
  }

  async addComment(id: string, comment: NewComment): Promise<LineComment> {
    const added = { ...comment, id: newId() };
    const comments = [...this.#record(id).comments ?? [], added];
    if (new TextEncoder().encode(reviewPrompt(comments)).length > MAX_PROMPT_BYTES) {
      throw new Refusal("too_large", "Cannot add the comment: they would no longer fit in one prompt. Send them first");
    }
    await this.#save(id, { comments });
    return added;
  }

  deleteComments(id: string, commentIds: string[]): Promise<void> {
    return this.#save(id, { comments: this.#record(id).comments?.filter((it) => !commentIds.includes(it.id)) });
  }

  /** As one prompt. They are kept if it cannot be delivered. */
  sendComments(id: string): Promise<Delivery> {
    return this.#deps.worktrees.act(id, "being reviewed", async () => {
      const { comments = [] } = this.#record(id);
      if (comments.length === 0) throw new Refusal("conflict", "There are no comments to send");
      const delivery = await this.#deps.worktreeSessions.tell(id, reviewPrompt(comments));
      await this.deleteComments(id, comments.map((comment) => comment.id));
      return delivery;
    });
  }

  #record(id: string): Partial<WorktreeRecord> {
    const { worktrees } = this.#deps;
    return worktrees.records.get(worktrees.get(id).id) ?? {};
  }

  async #save(id: string, change: Partial<WorktreeRecord>): Promise<void> {
    await this.#deps.worktrees.amend(id, change);
    this.#topics.publish(`changes:${id}`);
  }
}

function reviewPrompt(comments: NewComment[]): string {
  const sorted = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  const sections = sorted.map(({ path, side, line, quote, text }) =>
    `${path}:${line}${side === "old" ? " (a line that was removed)" : ""}\n> ${quote.trim()}\n${text}`
  );
  return ["Please address these review comments on your changes.", ...sections].join("\n\n");
}

function filesOf({ files, snapshot: { leftOut }, status }: Reading): FileChange[] {
  const unread = leftOut.map((path): FileChange => ({
    ...{ path, oldPath: null, version: "", added: 0, removed: 0, content: "unread" },
    status: status.untracked.includes(path) ? "added" : "modified",
  }));
  const read = files.filter(({ path }) => !leftOut.includes(path))
    .map((file): FileChange => file.added + file.removed > MAX_FILE_LINES ? { ...file, content: "unread" } : file);
  return [...read, ...unread];
}

/** Short, so that the marks of thousands of files fit in one row of the store. */
function markOf({ path, version }: Pick<FileChange, "path" | "version">): string {
  return createHash("sha256").update(`${path}\0${version}`).digest("base64url").slice(0, 12);
}
