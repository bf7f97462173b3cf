import { define, type Handlers, type Page } from "../../host/define.ts";
import Session, { type SessionProps } from "../../islands/session.tsx";

export const handler: Handlers<SessionProps> = define.handlers({
  GET({ req, params, state: { daemon } }) {
    const session = daemon.roster.get(params.id);
    const isPhone = req.headers.get("user-agent")?.includes("Mobile") ?? false;
    return { data: { overview: daemon.overview(), sessionId: session.id, isPhone } };
  },
});

const page: Page<SessionProps> = define.page(({ data }) => <Session {...data} />);
export default page;
