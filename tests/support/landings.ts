// A repository's landing queue, in a few words for each route.

import type { ListedLanding, NewLandings, QueuedLanding } from "../../protocol/landings.ts";
import type { List } from "../../protocol/rest.ts";
import type { TestDaemon } from "./daemon.ts";
import { until } from "./until.ts";

export class TestQueue {
  readonly url: string;

  constructor(readonly daemon: TestDaemon, readonly repoId: string) {
    this.url = `/repos/${repoId}/landings`;
  }

  async join(trees: { id: string }[], more: Partial<NewLandings> = {}): Promise<QueuedLanding[]> {
    const request = { worktreeIds: trees.map(({ id }) => id), fix: false, ...more };
    return (await this.daemon.api.post<List<QueuedLanding>>(this.url, request)).items;
  }

  async list(): Promise<ListedLanding[]> {
    return (await this.daemon.api.get<List<ListedLanding>>(this.url)).items;
  }

  /** Waits until the worktree's latest landing has that state, and a reason that matches. */
  expect({ id }: { id: string }, state: QueuedLanding["state"], reason?: RegExp): Promise<ListedLanding> {
    const topic = { on: (look: () => void) => this.daemon.client.watch(`landings:${this.repoId}`, look) };
    let all: ListedLanding[] = [];
    return until(
      () => `${id} to be ${state} (${reason}) in ${all.map((it) => `\n${it.name} ${it.state} ${it.reason}`)}`,
      topic,
      async () => {
        const latest = (all = await this.list()).findLast(({ worktreeId }) => worktreeId === id);
        return latest?.state === state && (reason?.test(latest.reason ?? "") ?? true) && latest;
      },
    );
  }
}
