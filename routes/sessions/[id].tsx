import type { Daemon } from "../../core/daemon.ts";
import { Refusal } from "../../core/platform/refusal.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import Session, { type SessionProps } from "../../islands/session.tsx";
import type { ConversationPage } from "../../protocol/conversation.ts";
import { pageData } from "../(_http)/remote_page.ts";

export const handler: Handlers<SessionProps> = define.handlers({
  async GET({ req, params, state: { daemon } }) {
    const link = daemon.sessions.find(params.id) ? undefined : await daemon.machines.search(params.id);
    const session = link ? link.mirror.sessions.get(params.id) : daemon.sessions.find(params.id);
    if (!session) return new Response(null, { status: 303, headers: { location: await whereNow(daemon, params.id) } });
    const { id, claudeSessionId, managed } = session;
    const isPhone = req.headers.get("user-agent")?.includes("Mobile") ?? false;
    const opensOnIt = claudeSessionId && (isPhone || !managed);
    const conversation = !opensOnIt
      ? undefined
      : link
      ? await pageData<ConversationPage>(daemon, link, `/history/${claudeSessionId}/entries`, ["entries"])
      : await daemon.history.conversations.page({ claudeSessionId });
    return { data: { overview: daemon.overview(), sessionId: id, isPhone, conversation } };
  },
});

/** An old link leads to the session that goes on with its conversation, or else to that conversation in History. */
async function whereNow({ sessions, history }: Daemon, id: string): Promise<string> {
  const { conversationId, successorId } = sessions.former.find(id) ?? {};
  const current = sessions.list().findLast(({ claudeSessionId }) =>
    conversationId && claudeSessionId === conversationId
  );
  const nextId = current?.id ?? successorId;
  if (nextId) return `/sessions/${nextId}`;
  if (conversationId && await history.find(conversationId)) return `/history/${conversationId}`;
  throw new Refusal(
    "not_found",
    "This session has ended and is no longer listed. History has every past conversation.",
  );
}

const page: Page<SessionProps> = define.page(({ data }) => <Session {...data} />);
export default page;
