import { define, type Handlers, type Page } from "../../host/define.ts";
import HistoryPage, { type HistoryPageProps } from "../../islands/history.tsx";

export const handler: Handlers<HistoryPageProps> = define.handlers({
  async GET({ url, state: { daemon } }) {
    const q = url.searchParams.get("q") ?? "";
    const initial = await daemon.history.list({ q }, daemon.sessions);
    return { data: { overview: daemon.overview(), q, initial } };
  },
});

const page: Page<HistoryPageProps> = define.page(({ data }) => <HistoryPage {...data} />);
export default page;
