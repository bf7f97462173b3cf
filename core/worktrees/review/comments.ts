// Comments on lines: written, sent to the agent, and open until the user closes them.

import { Buffer } from "node:buffer";
import type { Anchor, Changes, Delivery, LineComment, NewComment } from "../../../protocol/changes.ts";
import { MAX_PROMPT_BYTES } from "../../../protocol/limits.ts";
import { newId } from "../../platform/ids.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { SentCommentRecord } from "../../repos/records.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Inspection } from "../worktrees.ts";
import { Anchors } from "./anchors.ts";
import { versionOf } from "./changed_files.ts";
import { reviewPrompt } from "./prompt.ts";
import type { ReviewRecords } from "./records.ts";
import { digestOfRemoval } from "./removed_lines.ts";
import type { ReviewedVersions } from "./reviewed.ts";

/** Sent and unsent ones together. They share a row of the store, which holds 800 KiB, with the viewed marks. */
const MAX_STORED_BYTES = 400 * 1024;

export class Comments {
  readonly #deps: Dependencies;
  readonly #records: ReviewRecords;
  readonly #reviewed: ReviewedVersions;
  readonly #anchors: Anchors;

  constructor(deps: Dependencies, records: ReviewRecords, reviewed: ReviewedVersions, directory: string) {
    this.#deps = deps;
    this.#records = records;
    this.#reviewed = reviewed;
    this.#anchors = new Anchors(directory);
  }

  /** Each on the line where it is now. */
  async list(inspection: Inspection): Promise<Pick<Changes, "comments" | "sentComments">> {
    const { comments = [], sentComments = [] } = this.#records.get(inspection.worktree.id);
    const listed: Pick<Changes, "comments" | "sentComments"> = { comments: [], sentComments: [] };
    for (const comment of comments) listed.comments.push(await this.#anchors.follow(inspection, comment));
    for (const stored of sentComments.filter(({ closed }) => !closed)) {
      const { removal, ...comment } = await this.#anchors.follow(inspection, stored);
      if (removal && removal !== await digestOfRemoval(inspection, comment)) comment.outdated = true;
      listed.sentComments.push(comment);
    }
    return listed;
  }

  /** Where a line is now, for a comment that is still being written. */
  async follow(id: string, anchor: Anchor): Promise<Anchor> {
    return await this.#anchors.follow(await this.#records.inspect(id), anchor);
  }

  async add(id: string, comment: NewComment): Promise<LineComment> {
    const inspection = await this.#records.inspect(id);
    const added = { ...await this.#anchors.follow(inspection, comment), id: newId() };
    await this.#anchors.keep(inspection, added);
    const { comments: earlier = [], sentComments = [] } = this.#records.get(id);
    const comments = [...earlier, added];
    if (Buffer.byteLength(reviewPrompt(comments)) > MAX_PROMPT_BYTES) {
      const reason = "together, the comments would be too long for one prompt. Send the earlier ones first";
      throw new Refusal("too_large", `Cannot add the comment: ${reason}`);
    }
    const open = sentComments.filter(({ closed }) => !closed);
    if (open.length > 0 && Buffer.byteLength(JSON.stringify([comments, open])) > MAX_STORED_BYTES) {
      throw new Refusal("too_large", "Cannot add the comment: too many sent ones are still open. Close some first");
    }
    await this.#records.save(id, { comments });
    await this.#anchors.prune(this.#records.all().flatMap((it) => [...it.comments ?? [], ...it.sentComments ?? []]));
    return added;
  }

  /** Sent or not. */
  delete(id: string, commentId: string): Promise<void> {
    const { comments, sentComments } = this.#records.get(id);
    const isOther = (comment: LineComment): boolean => comment.id !== commentId;
    return this.#records.save(id, { comments: comments?.filter(isOther), sentComments: sentComments?.filter(isOther) });
  }

  async setClosed(id: string, commentId: string, closed: boolean): Promise<void> {
    const { sentComments = [] } = this.#records.get(id);
    const comment = sentComments.find((it) => it.id === commentId);
    if (!comment) throw new Refusal("not_found", `There is no sent comment "${commentId}"`);
    const changed = { ...comment, closed: closed || undefined };
    await this.#records.save(id, { sentComments: sentComments.map((it) => it === comment ? changed : it) });
  }

  /** As one prompt. They stay unsent if it cannot be delivered. Work that is still at `seenVersion` counts as reviewed. */
  send(id: string, seenVersion?: string): Promise<Delivery> {
    return this.#deps.worktrees.act(id, "sending its comments", async (inspection) => {
      const { comments } = await this.list(inspection);
      if (comments.length === 0) throw new Refusal("conflict", "There are no comments to send");
      const sent: SentCommentRecord[] = [];
      for (const comment of comments) sent.push(await this.#asSent(inspection, comment));
      if (seenVersion === versionOf(inspection.reading)) await this.#reviewed.keep(inspection);

      const delivery = await this.#deps.worktreeSessions.tell(id, reviewPrompt(comments));
      const now = this.#records.get(id);
      await this.#records.save(id, {
        comments: now.comments?.filter((comment) => !sent.some((it) => it.id === comment.id)),
        sentComments: [...now.sentComments?.filter(({ closed }) => !closed) ?? [], ...sent],
      });
      return delivery;
    });
  }

  /** From here on, `outdated` tells whether the code has changed since the agent was told. */
  async #asSent(inspection: Inspection, { outdated: _, ...comment }: LineComment): Promise<SentCommentRecord> {
    await this.#anchors.keep(inspection, comment);
    const removal = comment.side === "old" ? await digestOfRemoval(inspection, comment) : undefined;
    return { ...comment, sentAt: Date.now(), removal };
  }
}
