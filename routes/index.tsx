import { define, type Handlers, type Page } from "../host/define.ts";
import Dashboard from "../islands/dashboard.tsx";
import type { Overview } from "../protocol/live.ts";

export const handler: Handlers<Overview> = define.handlers({
  GET: ({ state }) => ({ data: state.daemon.overview() }),
});

const page: Page<Overview> = define.page(({ data }) => <Dashboard overview={data} />);
export default page;
