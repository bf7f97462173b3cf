import { define, type Handlers, type Page } from "../../host/define.ts";
import Session, { type SessionProps } from "../../islands/session.tsx";

export const handler: Handlers<SessionProps> = define.handlers({
  async GET({ req, params, state: { daemon } }) {
    const { id, claudeSessionId, managed } = daemon.sessions.get(params.id);
    const isPhone = req.headers.get("user-agent")?.includes("Mobile") ?? false;
    const opensOnIt = claudeSessionId && (isPhone || !managed);
    const conversation = opensOnIt ? await daemon.history.conversations.page({ claudeSessionId }) : undefined;
    return { data: { overview: daemon.overview(), sessionId: id, isPhone, conversation } };
  },
});

const page: Page<SessionProps> = define.page(({ data }) => <Session {...data} />);
export default page;
