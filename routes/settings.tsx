import { define, type Handlers, type Page } from "../host/define.ts";
import Settings, { type SettingsProps } from "../islands/settings.tsx";

export const handler: Handlers<SettingsProps> = define.handlers({
  GET: ({ state: { daemon, device } }) => ({
    data: {
      overview: daemon.overview(),
      deviceId: device.id,
      devices: daemon.devices.list(),
      push: daemon.push.subscriptions.settings(device.id),
      pushLog: daemon.push.pushLog.list(),
      trash: daemon.trash.list(),
    },
  }),
});

const page: Page<SettingsProps> = define.page(({ data }) => <Settings {...data} />);
export default page;
