// Remembers each worktree's pull request, keeps it current, and shows it in the worktree's row.

import { isDeepStrictEqual } from "node:util";
import pLimit, { type LimitFunction } from "p-limit";
import type { PullRequest } from "../../protocol/pull_requests.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { PullRequestRecord } from "../repos/records.ts";
import type { Tracker } from "../repos/tracker.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import { labelOf } from "../worktrees/worktrees.ts";
import { Gh } from "./gh.ts";
import { recordMerge } from "./merged.ts";
import { disableAutoMerge } from "./mutations.ts";
import { Poller } from "./poller.ts";
import { nameOf, type Project, readProjects } from "./projects.ts";
import { readStatus, STATUS_FRAGMENT, type StatusNode } from "./status.ts";

interface Remotes {
  /** The repository's state makes a new list whenever the config has changed. */
  names: string[];
  projects: Map<string, Project>;
}

export class PullRequests extends AsyncDisposableStack {
  readonly gh: Gh;
  readonly #context: Context;
  readonly #deps: Dependencies;
  readonly #poller: Poller;
  readonly #remotes = new Map<string, Remotes>();
  readonly #turns = new Map<string, LimitFunction>();
  /** By worktree: what GitHub said in place of its pull request, and the commit that its branch was last pushed at. */
  readonly #errors = new Map<string, string>();
  readonly #pushed = new Map<string, string | undefined>();

  constructor(context: Context, deps: Dependencies) {
    super();
    this.#context = context;
    this.#deps = deps;
    this.defer(async () => void await Promise.all(this.#turns.values().map((inTurn) => inTurn(() => {}))));
    this.gh = this.use(new Gh(context));
    this.#poller = this.use(
      new Poller(context, {
        inPlay: () => new Map(this.#open().map(([{ repoId }, it]) => [repoId, this.gh.pausedUntil(it.project.host)])),
        poll: (repoId) => this.inTurn(repoId, () => this.#poll(this.#open().filter(([it]) => it.repoId === repoId))),
      }),
    );
    const { repos, worktrees } = deps;
    this.defer(this.gh.problemChanged.on(() => worktrees.list().forEach(({ id }) => this.#show(id))));
    this.defer(repos.refreshed.on((tracker) => this.#follow(tracker)));
    this.defer(worktrees.removed.on((id) => [this.#errors, this.#pushed].forEach((it) => it.delete(id))));
    for (const tracker of repos.trackers()) this.#follow(tracker);
  }

  /** By the remote's name, as of now. */
  async projectsOf(tracker: Tracker): Promise<Map<string, Project>> {
    const { git, record, state: { refs } } = tracker;
    const remotes = { names: refs.remotes, projects: this.#remotes.get(record.id)?.projects ?? new Map() };
    this.#remotes.set(record.id, remotes);
    remotes.projects = await readProjects(git, refs.remotes, this.#context.options);
    for (const id of tracker.state.worktrees.keys()) this.#show(id);
    return remotes.projects;
  }

  /** A pull request belongs to a branch, so a worktree that has moved to another one has none. */
  find(id: string): PullRequestRecord | undefined {
    const { worktrees } = this.#deps;
    const record = worktrees.records.get(id)?.pullRequest;
    return record?.branch === worktrees.find(id)?.branch ? record : undefined;
  }

  get(id: string): PullRequestRecord {
    const worktree = this.#deps.worktrees.get(id);
    const record = this.find(id);
    if (!record) throw new Refusal("not_found", `${labelOf(worktree)} has no pull request`, "no_pull_request");
    return record;
  }

  /** As its row shows it. */
  shown(id: string): PullRequest {
    const { status, handled, project } = this.get(id);
    const problem = status.state === "open" && (this.gh.problemOf(project.host) ?? this.#errors.get(id));
    return { ...status, feedback: status.feedback.filter((it) => !handled.includes(it.id)), ...problem && { problem } };
  }

  /** One thing at a time for each repository, so that a slow poll cannot undo what a later request has saved. */
  inTurn<T>(repoId: string, work: () => Promise<T>): Promise<T> {
    const inTurn = this.#turns.get(repoId) ?? pLimit(1);
    this.#turns.set(repoId, inTurn);
    return inTurn(work);
  }

  /** Asks GitHub how the worktree's pull request stands, and then does `work` in the same turn. */
  withCurrent<T>(id: string, work: (record: PullRequestRecord, node: StatusNode) => T | Promise<T>): Promise<T> {
    return this.inTurn(this.#deps.worktrees.get(id).repoId, async () => {
      const node = await this.refresh(id);
      if (!node) throw new Refusal("conflict", this.#errors.get(id) ?? "", "github_refused");
      return await work(this.get(id), node);
    });
  }

  /** Call it in the repository's turn. Undefined if GitHub does not show that pull request. */
  async refresh(id: string): Promise<StatusNode | undefined> {
    return (await this.#poll([[this.#deps.worktrees.get(id), this.get(id)]])).get(id);
  }

  /** Takes in what GitHub has just said. Call it in the repository's turn. */
  async save({ id, repoId, branch }: Worktree, project: Project, node: StatusNode): Promise<void> {
    const status = readStatus(node);
    const earlier = this.find(id);
    const before = earlier?.nodeId === node.id ? earlier : undefined;
    if (status.state === "merged" && before?.status.state !== "merged") {
      await recordMerge(this.#deps, id, project, node, await this.projectsOf(this.#deps.repos.tracker(repoId)));
    }
    let autoMergeHead = status.autoMerge ? before?.autoMergeHead : undefined;
    // GitHub leaves it on when someone with write access pushes, and would merge what the user has not seen.
    if (autoMergeHead && autoMergeHead !== status.head) {
      await disableAutoMerge(this.gh, project, node);
      [autoMergeHead, status.autoMerge] = [undefined, "stopped"];
    }
    if (status.state === "open" && before?.status.autoMerge === "stopped") status.autoMerge ??= "stopped";

    // Read again, since the user may have dismissed something meanwhile.
    const handled = before ? this.find(id)?.handled.filter((it) => status.feedback.some((one) => one.id === it)) : [];
    const record = { project, branch, nodeId: node.id, status, handled: handled ?? [], autoMergeHead };
    if (isDeepStrictEqual(status, before?.status) && autoMergeHead === before?.autoMergeHead) return;
    await this.#deps.worktrees.amend(id, { pullRequest: record });
    this.#show(id);
    this.#poller.noteChange(repoId, { isKnown: true });
  }

  async amend(id: string, change: Partial<PullRequestRecord>): Promise<void> {
    await this.#deps.worktrees.amend(id, { pullRequest: { ...this.get(id), ...change } });
    this.#show(id);
  }

  /** Takes that feedback out of Needs you. */
  async markHandled(id: string, feedbackIds: string[]): Promise<void> {
    const { handled, status } = this.get(id);
    const known = status.feedback.map((it) => it.id);
    await this.amend(id, { handled: known.filter((it) => handled.includes(it) || feedbackIds.includes(it)) });
  }

  #open(): [Worktree, PullRequestRecord][] {
    return this.#deps.worktrees.list().flatMap((worktree): [Worktree, PullRequestRecord][] => {
      const record = this.find(worktree.id);
      return record?.status.state === "open" ? [[worktree, record]] : [];
    });
  }

  /** One query for each repository on GitHub. Returns the answers by worktree. */
  async #poll(all: [Worktree, PullRequestRecord][]): Promise<Map<string, StatusNode>> {
    const nodes = new Map<string, StatusNode>();
    for (const group of Map.groupBy(all, ([, { project }]) => nameOf(project)).values()) {
      const { project } = group[0]![1];
      const fields = group.map(([, { status }], at) => `pr${at}: pullRequest(number: ${status.number}) { ...Status }`);
      const { data, errors } = await this.gh.tryGraphql<{ repository: Record<string, StatusNode | null> | null }>(
        project.host,
        `query Poll($owner: String!, $name: String!) {
          repository(owner: $owner, name: $name) { ${fields.join("\n")} }
        } ${STATUS_FRAGMENT}`,
        { owner: project.owner, name: project.name },
      );
      for (const [at, [worktree, { status }]] of group.entries()) {
        const { id } = worktree;
        try {
          const node = data?.repository?.[`pr${at}`];
          if (!node) throw new Error(`Cannot read pull request #${status.number}: ${errors?.[0]?.message}`);
          if (this.find(id)) await this.save(worktree, project, node);
          this.#errors.delete(id);
          nodes.set(id, node);
        } catch (error) {
          this.#errors.set(id, messageOf(error));
        }
        this.#show(id);
      }
    }
    return nodes;
  }

  #follow(tracker: Tracker): void {
    const { record: { id: repoId }, state: { refs, worktrees } } = tracker;
    if (refs.remotes !== this.#remotes.get(repoId)?.names) {
      this.projectsOf(tracker).catch(() => {/* Its row says why. */});
    }
    for (const id of worktrees.keys()) {
      this.#show(id);
      const record = this.find(id);
      const commit = record && refs.pushed(record.branch)?.commit;
      if (commit === this.#pushed.get(id)) continue;
      this.#pushed.set(id, commit);
      this.#poller.noteChange(repoId);
    }
    this.#poller.schedule();
  }

  #show(id: string): void {
    const { worktrees } = this.#deps;
    const worktree = worktrees.find(id);
    if (!worktree) return;
    const pullRequest = this.find(id) ? this.shown(id) : null;
    const onGitHub = !!this.#remotes.get(worktree.repoId)?.projects.size;
    if (isDeepStrictEqual([pullRequest, onGitHub], [worktree.pullRequest, !!worktree.onGitHub])) return;
    worktrees.annotate(id, { pullRequest, onGitHub });
  }
}
