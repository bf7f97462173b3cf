// The Changes view: a worktree's diff in each scope, and how much of it the user has read.

import { createHash } from "node:crypto";
import { join } from "node:path";
import {
  type Changes,
  type ChangesUpdate,
  type DiffOptions,
  type DiffPage,
  type Exclusion,
  type FileChange,
  type Scope,
  shortened,
} from "../../../protocol/changes.ts";
import type { Context } from "../../context.ts";
import { subjects } from "../../git/commits.ts";
import { objectOf } from "../../git/diff.ts";
import { diffLines, readBlob } from "../../git/patch.ts";
import type { Status } from "../../git/status.ts";
import { Refusal } from "../../platform/refusal.ts";
import { landedTips } from "../../repos/standing.ts";
import type { Dependencies } from "../dependencies.ts";
import { type Inspection, labelOf } from "../worktrees.ts";
import { filesOf, refuseIfChanged, versionOf } from "./changed_files.ts";
import { Comments } from "./comments.ts";
import { findExclusions } from "./exclusions.ts";
import { findGenerated } from "./generated.ts";
import { type Picture, pictureInBlob } from "./pictures.ts";
import { ReviewRecords } from "./records.ts";
import { revealLines } from "./reveal.ts";
import { ReviewedVersions } from "./reviewed.ts";
import { type Comparison, Scopes, type TurnSource } from "./scopes.ts";
import { SentLists } from "./sent_lists.ts";

/** Few enough to draw at once on a phone. */
const PAGE_LINES = 1000;
/** Viewed marks that are kept besides those of the files in view. They may belong to another scope. */
const SPARE_MARKS = 500;

export class Review {
  readonly comments: Comments;
  readonly #records: ReviewRecords;
  readonly #reviewed: ReviewedVersions;
  readonly #scopes: Scopes;
  readonly #sentLists = new SentLists();
  readonly #exclusions = new WeakMap<Status, Exclusion[]>();

  constructor(deps: Dependencies, turns: TurnSource, { topics, options: { dataDir } }: Context) {
    this.#records = new ReviewRecords(deps.worktrees, topics);
    this.#reviewed = new ReviewedVersions(this.#records, join(dataDir, "reviewed"));
    this.#scopes = new Scopes(turns, this.#reviewed);
    this.comments = new Comments(deps, this.#records, this.#reviewed, join(dataDir, "commented"));
  }

  async changes(id: string, scope: Scope = {}): Promise<Changes> {
    const inspection = await this.#records.inspect(id);
    const { git, reading } = inspection;
    const excluded = this.#exclusions.get(reading.status) ?? await findExclusions(inspection);
    this.#exclusions.set(reading.status, excluded);
    const commits = reading.ahead > 0 ? await subjects(git, reading.head, landedTips(reading)) : [];
    const comments = await this.comments.list(inspection);
    const comparison = await this.#scopes.compare(inspection, scope);
    const generated = await findGenerated(git, reading.head, comparison.files);

    const { viewed: marks, reviewed, agentReview } = this.#records.get(id);
    const [uncommitted, viewed] = [new Set(reading.status.changed), new Set(marks)];
    const files = comparison.files.map((file) => ({
      ...file,
      uncommitted: uncommitted.has(file.path),
      viewed: viewed.size > 0 && viewed.has(markOf(file)),
      ...generated.has(file.path) && { generated: true },
    }));
    const version = versionOf(reading);
    return {
      files,
      version,
      reviewedAt: reviewed?.at ?? null,
      reviewed: reviewed?.version === version,
      excluded,
      commits,
      uncommittedFiles: reading.status.changed.length,
      ...comments,
      ...agentReview && { agentReview },
      target: reading.base.target,
      revision: this.#sentLists.remember(files),
    };
  }

  /** For a page that holds the answer with the revision `since`. */
  async changesSince(id: string, since?: string, scope?: Scope): Promise<ChangesUpdate> {
    const changes = await this.changes(id, scope);
    return since ? { ...changes, files: this.#sentLists.abridge(changes.files, since) } : changes;
  }

  async diff(id: string, path: string, from: number, options: DiffOptions = {}): Promise<DiffPage> {
    const { git, file } = await this.#changedFile(await this.#records.inspect(id), path, options);
    const { version, content } = file;
    const blobs = { old: objectOf(version, "old"), new: objectOf(version, "new") };
    let lines = content === "text" ? await diffLines(git, file, options) : [];
    if (options.reveal && blobs.old && blobs.new && content === "text") {
      const text = await readBlob(git, blobs.new);
      if (text) lines = revealLines(lines, text, options.reveal);
    }
    const to = from + PAGE_LINES;
    return {
      items: lines.slice(from, to).map(shortened),
      ...to < lines.length && { next: String(to) },
      version,
      blobs,
    };
  }

  /** One side of a changed picture. */
  async picture(id: string, path: string, side: "old" | "new", scope: Scope = {}): Promise<Picture> {
    const { git, file } = await this.#changedFile(await this.#records.inspect(id), path, scope);
    const blob = objectOf(file.version, side);
    if (!blob) throw new Refusal("not_found", `"${path}" has no ${side} version to show`);
    return await pictureInBlob(git, blob, path);
  }

  /** A mark is for one version of a file, so it lapses when the file changes again. The last one ends the review. */
  async markViewed(id: string, file: FileVersion, viewed: boolean, scope: Scope = {}): Promise<void> {
    const inspection = await this.#records.inspect(id);
    const inScope = (await this.#scopes.compare(inspection, scope)).files.map(markOf);
    const inView = new Set([...inScope, ...filesOf(inspection.reading).map(markOf)]);
    const marks = new Set(this.#records.get(id).viewed);
    marks[viewed ? "add" : "delete"](markOf(file));
    const spare = [...marks.difference(inView)].slice(-SPARE_MARKS);
    await this.#records.save(id, { viewed: [...spare, ...marks.intersection(inView)] });

    const coversAll = !scope.turn && scope.scope !== "uncommitted";
    const wasLast = viewed && inScope.includes(markOf(file)) && inScope.every((mark) => marks.has(mark));
    if (coversAll && wasLast) await this.#reviewed.keep(inspection);
  }

  /** `version` is the one that the user saw. */
  async markReviewed(id: string, version?: string): Promise<void> {
    const inspection = await this.#records.inspect(id);
    const action = `mark ${labelOf(inspection.worktree)} as reviewed`;
    if (version !== undefined) refuseIfChanged(action, inspection.reading, version);
    await this.keepAsReviewed(inspection);
  }

  keepAsReviewed(inspection: Inspection): Promise<void> {
    return this.#reviewed.keep(inspection);
  }

  async #changedFile(
    inspection: Inspection,
    path: string,
    scope: Scope,
  ): Promise<Pick<Comparison, "git"> & { file: FileChange }> {
    const { git, files } = await this.#scopes.compare(inspection, scope);
    const file = files.find((file) => file.path === path);
    if (!file) throw new Refusal("not_found", `"${path}" has no changes`);
    return { git, file };
  }
}

type FileVersion = Pick<FileChange, "path" | "version">;

/** A refresh keeps the files that did not change, and so their marks are worked out once. */
const marks = new WeakMap<object, string>();

/** Short, so that the marks of thousands of files fit in one row of the store. */
function markOf(file: FileVersion): string {
  const mark = marks.get(file) ??
    createHash("sha256").update(`${file.path}\0${file.version}`).digest("base64url").slice(0, 12);
  marks.set(file, mark);
  return mark;
}
