// The session page. It stays loaded while the user moves from one session to another.

import { CircleSlash } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useLive } from "../components/live/live.ts";
import { SessionView, type Tab } from "../components/session/session_view.tsx";
import { useSessionId } from "../components/session/use_switching.ts";
import { navigate } from "../components/shell/navigate.ts";
import { Frame, LiveProvider } from "../components/shell/shell.tsx";
import { Button } from "../components/ui/button.tsx";
import { Empty } from "../components/ui/notice.tsx";
import { useKeys } from "../components/ui/use_keys.ts";
import type { ConversationPage } from "../protocol/conversation.ts";
import type { Overview } from "../protocol/live.ts";
import { titleOf } from "../protocol/standing.ts";

export interface SessionProps {
  overview: Overview;
  sessionId: string;
  /** The server's guess, from the browser's name. */
  isPhone: boolean;
  /** The end of the conversation, for a page that opens on it. */
  conversation?: ConversationPage;
}

export default function Session({ overview, ...props }: SessionProps): VNode {
  return (
    <LiveProvider overview={overview}>
      <Page {...props} />
    </LiveProvider>
  );
}

function Page({ sessionId, isPhone, conversation }: Omit<SessionProps, "overview">): VNode {
  const live = useLive();
  const id = useSessionId(sessionId);
  const session = live.session(id);
  const [tab, setTab] = useState<Tab>(isPhone ? "conversation" : "terminal");
  useLayoutEffect(() => void (matchMedia("(width < 40rem)").matches && setTab("conversation")), []);

  const running = live.sessions.value.filter((other) => other.status !== "exited" || other === session);
  const step = (by: number) => (): void => {
    const next = running.at((running.findIndex((other) => other === session) + by) % running.length);
    if (next) navigate(`/sessions/${next.id}`);
  };
  useKeys({ "[": step(-1), "]": step(1) });

  return (
    <Frame title={session ? titleOf(session) : "Session"} sessionId={id} ownHeader={session !== undefined}>
      {session
        ? <SessionView key={id} session={session} tab={tab} onTab={setTab} conversation={conversation} />
        : (
          <Empty
            icon={CircleSlash}
            title="This session is gone"
            hint="If it was Claude, its conversation is in History."
          >
            <Button variant="primary" href="/">Dashboard</Button>
            <Button href="/history">History</Button>
          </Empty>
        )}
    </Frame>
  );
}
