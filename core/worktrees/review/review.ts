// The Changes view: a worktree's diff, viewed marks, and what the user tells Claude about it.

import { createHash } from "node:crypto";
import { join } from "node:path";
import {
  type Anchor,
  type Changes,
  type ChangesUpdate,
  type Delivery,
  type DiffLine,
  type DiffPage,
  type Exclusion,
  type FileChange,
  type LineComment,
  type NewComment,
  shortenLine,
} from "../../../protocol/changes.ts";
import { MAX_PROMPT_BYTES } from "../../../protocol/limits.ts";
import type { Context } from "../../context.ts";
import { subjects } from "../../git/commits.ts";
import { objectOf } from "../../git/diff.ts";
import { diffLines } from "../../git/patch.ts";
import type { Status } from "../../git/status.ts";
import { newId } from "../../platform/ids.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Reading } from "../../repos/reading.ts";
import type { WorktreeRecord } from "../../repos/records.ts";
import type { Topics } from "../../topics.ts";
import { landedTips } from "../../repos/standing.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Inspection } from "../worktrees.ts";
import { Anchors } from "./anchors.ts";
import { findExclusions } from "./exclusions.ts";
import { reviewPrompt } from "./prompt.ts";
import { SentLists } from "./sent_lists.ts";

/** Few enough to draw at once on a phone. */
const PAGE_LINES = 1000;
/** Reading a larger diff whole, for each page of it, would take too much memory. */
const MAX_FILE_LINES = 500_000;

export class Review {
  readonly #deps: Dependencies;
  readonly #topics: Topics;
  readonly #anchors: Anchors;
  readonly #sentLists = new SentLists();
  readonly #exclusions = new WeakMap<Status, Exclusion[]>();

  constructor(deps: Dependencies, { topics, options }: Context) {
    this.#deps = deps;
    this.#topics = topics;
    this.#anchors = new Anchors(join(options.dataDir, "commented"));
  }

  async changes(id: string): Promise<Changes> {
    const inspection = await this.#inspect(id);
    const { git, reading } = inspection;
    const excluded = this.#exclusions.get(reading.status) ?? await findExclusions(inspection);
    this.#exclusions.set(reading.status, excluded);
    const commits = reading.ahead > 0 ? await subjects(git, reading.head, landedTips(reading)) : [];
    const comments = await this.#comments(inspection);
    const [uncommitted, viewed] = [new Set(reading.status.changed), new Set(this.#record(id).viewed)];
    const files = filesOf(reading).map((file) => ({
      ...file,
      uncommitted: uncommitted.has(file.path),
      viewed: viewed.size > 0 && viewed.has(markOf(file)),
    }));
    return {
      files,
      excluded,
      commits,
      comments,
      target: reading.base.target,
      revision: this.#sentLists.remember(files),
    };
  }

  /** For a page that holds the answer with the revision `since`. */
  async changesSince(id: string, since?: string): Promise<ChangesUpdate> {
    const changes = await this.changes(id);
    return since ? { ...changes, files: this.#sentLists.abridge(changes.files, since) } : changes;
  }

  async diff(id: string, path: string, from: number): Promise<DiffPage> {
    const { tracker, reading } = await this.#inspect(id);
    const file = filesOf(reading).find((file) => file.path === path);
    if (!file) throw new Refusal("not_found", `"${path}" has no changes`);
    const { version } = file;
    const lines = file.content === "text" ? await diffLines(tracker.state.scratch.diffGit, file) : [];
    const to = from + PAGE_LINES;
    return {
      items: lines.slice(from, to).map(shortened),
      ...to < lines.length && { next: String(to) },
      version,
      blobs: { old: objectOf(version, "old"), new: objectOf(version, "new") },
    };
  }

  /** A mark is for one version of a file, so it lapses when the file changes again. */
  async markViewed(id: string, file: Pick<FileChange, "path" | "version">, viewed: boolean): Promise<void> {
    const { reading } = await this.#inspect(id);
    const marks = new Set(this.#record(id).viewed);
    marks[viewed ? "add" : "delete"](markOf(file));
    await this.#save(id, { viewed: filesOf(reading).map(markOf).filter((mark) => marks.has(mark)) });
  }

  /** Where a line is now, for a comment that is still being written. */
  async follow(id: string, anchor: Anchor): Promise<Anchor> {
    return await this.#anchors.follow(await this.#inspect(id), anchor);
  }

  async addComment(id: string, comment: NewComment): Promise<LineComment> {
    const inspection = await this.#inspect(id);
    const added = { ...await this.#anchors.follow(inspection, comment), id: newId() };
    await this.#anchors.keep(inspection, added);
    const comments = [...this.#record(id).comments ?? [], added];
    if (new TextEncoder().encode(reviewPrompt(comments)).length > MAX_PROMPT_BYTES) {
      const reason = "together, the comments would be too long for one prompt. Send the earlier ones first";
      throw new Refusal("too_large", `Cannot add the comment: ${reason}`);
    }
    await this.#save(id, { comments });
    await this.#anchors.prune(this.#deps.worktrees.records.values().flatMap(({ comments = [] }) => comments));
    return added;
  }

  deleteComments(id: string, commentIds: string[]): Promise<void> {
    return this.#save(id, { comments: this.#record(id).comments?.filter((it) => !commentIds.includes(it.id)) });
  }

  /** As one prompt. They are kept if it cannot be delivered. */
  sendComments(id: string): Promise<Delivery> {
    return this.#deps.worktrees.act(id, "sending its comments", async (inspection) => {
      const comments = await this.#comments(inspection);
      if (comments.length === 0) throw new Refusal("conflict", "There are no comments to send");
      const delivery = await this.#deps.worktreeSessions.tell(id, reviewPrompt(comments));
      await this.deleteComments(id, comments.map((comment) => comment.id));
      return delivery;
    });
  }

  #inspect(id: string): Promise<Inspection> {
    return this.#deps.worktrees.inspect(id, { thorough: false });
  }

  /** Each on the line where it is now. */
  async #comments(inspection: Inspection): Promise<LineComment[]> {
    const followed: LineComment[] = [];
    for (const comment of this.#record(inspection.worktree.id).comments ?? []) {
      followed.push(await this.#anchors.follow(inspection, comment));
    }
    return followed;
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

function shortened(line: DiffLine): DiffLine {
  const text = shortenLine(line.text);
  return text === line.text ? line : { ...line, text, fullLength: line.text.length };
}

function filesOf({ files, snapshot: { leftOut }, status }: Reading): FileChange[] {
  const read = files.filter(({ path }) => !leftOut.has(path))
    .map((file): FileChange => file.added + file.removed > MAX_FILE_LINES ? { ...file, content: "unread" } : file);
  if (leftOut.size === 0) return read;
  // What is staged or committed under such a name tells whether the file is new, and what it was renamed from.
  const [known, untracked] = [new Map(files.map((file) => [file.path, file])), new Set(status.untracked)];
  const unread = Array.from(leftOut, ([path, stamp]): FileChange => {
    const { oldPath = null, status = untracked.has(path) ? "added" : "modified" } = known.get(path) ?? {};
    return {
      ...{ path, oldPath, status: status === "deleted" ? "modified" : status, version: `unread-${stamp}` },
      ...{ oldKind: status === "added" ? null : "file", kind: "file", added: 0, removed: 0, content: "unread" },
    };
  });
  return [...read, ...unread];
}

/** A refresh keeps the files that did not change, and so their marks are worked out once. */
const marks = new WeakMap<object, string>();

/** Short, so that the marks of thousands of files fit in one row of the store. */
function markOf(file: Pick<FileChange, "path" | "version">): string {
  const mark = marks.get(file) ??
    createHash("sha256").update(`${file.path}\0${file.version}`).digest("base64url").slice(0, 12);
  marks.set(file, mark);
  return mark;
}
