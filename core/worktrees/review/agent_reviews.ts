// Has an agent read a task's diff in a read-only session, and keeps what it finds as comments that are not yet sent.

import { Buffer } from "node:buffer";
import { agentName } from "../../../protocol/agents.ts";
import type { AgentReview, ChangedFile } from "../../../protocol/changes.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { branchName, lastWords } from "../../../protocol/standing.ts";
import type { Context } from "../../context.ts";
import type { Conversations } from "../../history/conversations.ts";
import { newId } from "../../platform/ids.ts";
import type { Log } from "../../platform/log.ts";
import { messageOf } from "../../platform/refusal.ts";
import type { AgentReviewRecord } from "../../repos/records.ts";
import type { SessionService } from "../../sessions/session_service.ts";
import type { Dependencies } from "../dependencies.ts";
import { refuse } from "../refuse.ts";
import { type Finding, numberedDiff, readFindings, requestForReview } from "./findings.ts";
import { ReviewRecords } from "./records.ts";
import type { Review } from "./review.ts";

/** The request then fits on a command line. The reviewer is told which files it has to read for itself. */
const MAX_DIFF_BYTES = 70 * 1024;
const MAX_NAMED_FILES = 200;
const MAX_REMARK_CHARS = 4000;

type Ending = Pick<AgentReview, "state" | "findings" | "remark">;

interface Services extends Dependencies {
  review: Review;
  sessions: SessionService;
  conversations: Conversations;
}

export class AgentReviews extends DisposableStack {
  readonly #log: Log;
  readonly #services: Services;
  readonly #records: ReviewRecords;
  /** The worktrees whose review is being started or ended. */
  readonly #busy = new Set<string>();

  constructor({ log, topics }: Context, services: Services) {
    super();
    [this.#log, this.#services, this.#records] = [log, services, new ReviewRecords(services.worktrees, topics)];
    const { sessions } = services;
    this.defer(sessions.changed.on(({ readOnly }) => readOnly && this.#followAll()));
    this.defer(sessions.removed.on(() => this.#followAll()));
    this.#followAll();
  }

  /** The same `sessionId` again starts nothing. */
  async ask(id: string, agent: string, sessionId: string = newId()): Promise<AgentReview> {
    const earlier = this.#records.get(id).agentReview;
    if (earlier?.sessionId === sessionId) return earlier;
    if (this.#busy.has(id) || earlier?.state === "running") {
      refuse("ask for a review", "one is under way. Wait for it, or stop it", "review_running");
    }
    this.#busy.add(id);
    try {
      return await this.#start(id, agent, sessionId, earlier);
    } finally {
      this.#busy.delete(id);
      this.#followAll();
    }
  }

  /** Stops one that is running. The comments of one that is done stay. */
  async dismiss(id: string): Promise<void> {
    const { agentReview } = this.#records.get(id);
    await this.#records.save(id, { agentReview: undefined });
    if (agentReview) await this.#close(agentReview.sessionId);
  }

  async #start(id: string, agent: string, sessionId: string, earlier?: AgentReviewRecord): Promise<AgentReview> {
    const { worktrees, worktreeSessions, review, sessions } = this.#services;
    const worktree = worktrees.get(id);
    worktreeSessions.refuseIfBusy("ask for a review", worktree);
    const { files, version } = await review.changes(id);
    if (files.length === 0) refuse("ask for a review", "the worktree has no changes");
    const prompt = await this.#requestFor(id, branchName(worktree), files);
    const agentReview: AgentReviewRecord = { agent, sessionId, state: "running", version };
    await this.#records.save(id, { agentReview });
    await sessions.create({ command: agent, worktreeId: id, prompt, readOnly: true }, sessionId).catch(
      async (error) => {
        await this.#records.save(id, { agentReview: earlier });
        throw error;
      },
    );
    return agentReview;
  }

  async #requestFor(id: string, branch: string, files: ChangedFile[]): Promise<string> {
    const [diffs, leftOut] = [[] as string[], [] as string[]];
    let room = MAX_DIFF_BYTES;
    for (const [index, { path, content, generated }] of files.entries()) {
      const isShown = content === "text" && !generated && index < MAX_NAMED_FILES;
      const page = isShown ? await this.#services.review.diff(id, path, 0) : undefined;
      const diff = page && !page.next && numberedDiff(path, page.items);
      if (diff && Buffer.byteLength(diff) <= room) {
        diffs.push(diff);
        room -= Buffer.byteLength(diff);
      } else leftOut.push(path);
    }
    const more = leftOut.length > MAX_NAMED_FILES ? [`and ${leftOut.length - MAX_NAMED_FILES} more`] : [];
    return requestForReview(branch, diffs, [...leftOut.slice(0, MAX_NAMED_FILES), ...more]);
  }

  /** It goes by the sessions' state and not by events, so it also picks up what happened while no daemon ran. */
  #followAll(): void {
    for (const [id, { agentReview }] of this.#services.worktrees.records.entries()) {
      if (agentReview?.state !== "running" || this.#busy.has(id) || this.disposed) continue;
      const session = this.#services.sessions.find(agentReview.sessionId);
      if (session && session.status !== "exited" && (!session.outcome || session.limitWait)) continue;
      this.#busy.add(id);
      this.#end(id, agentReview, session).catch(this.#log.failure("review.agent", { worktreeId: id }))
        .finally(() => this.#busy.delete(id));
    }
  }

  async #end(id: string, record: AgentReviewRecord, session: SessionSummary | undefined): Promise<void> {
    const failed = (remark: string): Ending => ({ state: "failed", remark });
    const ending = session?.outcome?.kind === "finished"
      ? await this.#collect(id, record, session).catch((error: unknown) => failed(messageOf(error)))
      : failed(session ? lastWords(session) : `${agentName(record.agent)} did not start.`);
    if (this.#records.get(id).agentReview?.sessionId === record.sessionId) {
      await this.#records.save(id, { agentReview: { ...record, ...ending } });
    }
    await this.#close(record.sessionId);
  }

  async #collect(id: string, { agent, version }: AgentReviewRecord, session: SessionSummary): Promise<Ending> {
    const { review } = this.#services;
    const changes = await review.changes(id);
    const { findings, rest } = readFindings(await this.#replyOf(session), changes.files.map(({ path }) => path));
    const remarks = [
      changes.version === version ? "" : "The files changed during the review, so lines may be off.",
      rest,
    ];
    let placed = 0;
    for (const finding of findings) {
      const { path, line, text } = finding;
      // A daemon that was killed here may have added it already.
      const isKnown = changes.comments.some((it) => it.author === agent && it.path === path && it.text === text);
      if (isKnown || await this.#addComment(id, agent, finding)) placed++;
      else remarks.push(`${path}:${line}: ${text}`);
    }
    const remark = remarks.filter(Boolean).join("\n\n").slice(0, MAX_REMARK_CHARS).toWellFormed();
    return { state: "done", findings: placed, remark };
  }

  /** False for a line that the file does not have. */
  async #addComment(id: string, author: string, { path, line, text }: Finding): Promise<boolean> {
    const { review } = this.#services;
    const { items, blobs } = await review.diff(id, path, 0, { reveal: [[line, line]] });
    const quote = items.find((it) => it.kind !== "hunk" && it.new === line)?.text;
    if (quote === undefined) return false;
    await review.comments.add(id, { path, side: "new", line, quote, blob: blobs.new, text, author });
    return true;
  }

  /** An outcome holds only the start of a long reply. */
  async #replyOf({ outcome, claudeSessionId }: SessionSummary): Promise<string> {
    const { conversations } = this.#services;
    const message = outcome?.message ?? "";
    if (!message.endsWith("…") || !claudeSessionId) return message;
    const last = (await conversations.page({ claudeSessionId }))?.entries.findLast(({ kind }) => kind === "reply");
    const whole = last && await conversations.entry({ claudeSessionId }, last.id);
    return whole?.kind === "reply" && whole.text.trim().startsWith(message.slice(0, -2)) ? whole.text : message;
  }

  /** Its conversation stays in History. */
  async #close(sessionId: string): Promise<void> {
    const { sessions } = this.#services;
    if (sessions.find(sessionId)) await sessions.end(sessionId);
    if (sessions.find(sessionId)) await sessions.dismiss(sessionId);
  }
}
