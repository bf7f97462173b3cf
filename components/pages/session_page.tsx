// The session page. It stays loaded while the user moves from one session to another.

import { CircleSlash } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLive } from "../client/live.ts";
import { SessionView, type Tab } from "../session/session_view.tsx";
import { navigate } from "../shell/navigate.ts";
import { Frame } from "../shell/frame.tsx";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/notice.tsx";
import { useKeys } from "../ui/use_keys.ts";
import type { ConversationPage } from "../../protocol/conversation.ts";
import { titleOf } from "../../protocol/standing.ts";

export interface SessionData {
  sessionId: string;
  /** A guess, from the browser's name. */
  isPhone: boolean;
  /** The end of the conversation, for a page that opens on it. */
  conversation?: ConversationPage;
}

export function SessionPage({ sessionId: id, isPhone, conversation }: SessionData): VNode {
  const live = useLive();
  const session = live.session(id);
  const [tab, setTab] = useState<Tab>(isPhone ? "conversation" : "terminal");
  useLayoutEffect(() => void (matchMedia("(width < 40rem)").matches && setTab("conversation")), []);

  const [steppedTo, setSteppedTo] = useState<string>();
  useLayoutEffect(() => void (id !== steppedTo && setSteppedTo(undefined)), [id]);
  // A session in another terminal leaves the list when it exits.
  const lastSeen = useRef(session);
  if (session || lastSeen.current?.id !== id) lastSeen.current = session;

  const running = live.sessions.value.filter((other) => other.status !== "exited" || other === session);
  const step = (by: number) => (): void => {
    const next = running.at((running.findIndex((other) => other === session) + by) % running.length);
    setSteppedTo(next?.id);
    if (next) navigate(`/sessions/${next.id}`);
  };
  useKeys({ "[": step(-1), "]": step(1) });

  return (
    <Frame
      title={session ? titleOf(session) : "Session"}
      sessionId={id}
      machine={lastSeen.current?.machine}
      ownHeader={session !== undefined}
    >
      {session
        ? (
          <SessionView
            key={id}
            session={session}
            tab={tab}
            onTab={setTab}
            conversation={conversation}
            isPassing={id === steppedTo}
          />
        )
        : <Gone claudeSessionId={lastSeen.current?.claudeSessionId} />}
    </Frame>
  );
}

function Gone({ claudeSessionId }: { claudeSessionId?: string | null }): VNode {
  const { sessions } = useLive();
  const successor = claudeSessionId && sessions.value.find((other) => other.claudeSessionId === claudeSessionId);
  if (successor) {
    return (
      <Empty icon={CircleSlash} title="This session has ended" hint="Its conversation goes on in another session.">
        <Button variant="primary" href={`/sessions/${successor.id}`}>Open that session</Button>
      </Empty>
    );
  }
  const hint = claudeSessionId ? "Its conversation is kept, and can be resumed." : "It has left nothing to read.";
  return (
    <Empty icon={CircleSlash} title="This session is gone" hint={hint}>
      <Button variant="primary" href="/">Dashboard</Button>
      {claudeSessionId && <Button href={`/history/${claudeSessionId}`}>Read the conversation</Button>}
    </Empty>
  );
}
