// What the parts of the review share: a worktree as it is now, and what is stored about it.

import type { WorktreeRecord } from "../../repos/records.ts";
import type { Topics } from "../../topics.ts";
import type { Inspection, Worktrees } from "../worktrees.ts";

export class ReviewRecords {
  readonly #worktrees: Worktrees;
  readonly #topics: Topics;

  constructor(worktrees: Worktrees, topics: Topics) {
    this.#worktrees = worktrees;
    this.#topics = topics;
  }

  inspect(id: string): Promise<Inspection> {
    return this.#worktrees.inspect(id, { thorough: false });
  }

  /** Refuses a worktree that is gone. */
  get(id: string): Partial<WorktreeRecord> {
    return this.#worktrees.records.get(this.#worktrees.get(id).id) ?? {};
  }

  all(): WorktreeRecord[] {
    return this.#worktrees.records.values();
  }

  /** Also tells the pages. */
  async save(id: string, change: Partial<WorktreeRecord>): Promise<void> {
    await this.#worktrees.amend(id, change);
    this.#topics.publish(`changes:${id}`);
  }
}
