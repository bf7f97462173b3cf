import { within } from "../core/platform/within.ts";
import type { Daemon } from "../core/daemon.ts";
import { define, type Handlers, type Page } from "../host/define.ts";
import Dashboard, { type DashboardProps } from "../islands/dashboard.tsx";

/** Enough for work that was summed up before. A dialog's card must not wait for git. */
const SUMMARIES_MS = 40;

export const handler: Handlers<DashboardProps> = define.handlers({
  async GET({ state: { daemon } }) {
    const summaries = await readySummaries(daemon);
    return { data: { overview: daemon.overview(), summaries, absence: daemon.absence.summary } };
  },
});

async function readySummaries({ attention, summaries }: Daemon): Promise<DashboardProps["summaries"]> {
  const ids = new Set(attention.items.flatMap(({ kind, worktreeId }) => kind === "finished" && worktreeId || []));
  const ready: DashboardProps["summaries"] = {};
  await within(SUMMARIES_MS, Promise.allSettled(ids.values().map(async (id) => ready[id] = await summaries.of(id))));
  return { ...ready };
}

const page: Page<DashboardProps> = define.page(({ data }) => <Dashboard {...data} />);
export default page;
