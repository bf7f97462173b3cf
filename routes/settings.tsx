import { define, type Handlers, type Page } from "../host/define.ts";
import Settings, { type SettingsProps } from "../islands/settings.tsx";

export const handler: Handlers<SettingsProps> = define.handlers({
  GET: ({ state: { daemon } }) => ({ data: { overview: daemon.overview() } }),
});

const page: Page<SettingsProps> = define.page(({ data }) => <Settings {...data} />);
export default page;
