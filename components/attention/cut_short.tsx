// The sessions that a reboot or a kill interrupted. Nothing resumes until the user says so.

import { Play, X } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { placeOf, titleOf } from "../../protocol/standing.ts";
import type { DaemonApi } from "../client/api.ts";
import { useApi, useLive } from "../client/live.ts";
import { resumeRequest } from "../session/actions.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Card, Row, Section } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";

async function resumeInPlace(api: DaemonApi, session: SessionSummary): Promise<void> {
  await api.sessions.start(resumeRequest(session));
  // The daemon itself drops a session whose conversation has been resumed.
  if (!session.claudeSessionId) await api.sessions.dismiss(session.id);
}

export function CutShort(): VNode | null {
  const api = useApi();
  const live = useLive();
  const sessions = live.sessions.value.filter(({ cutShort }) => cutShort);
  const resume = useAction(async (some: SessionSummary[]) => {
    const results = await Promise.allSettled(some.map((session) => resumeInPlace(api, session)));
    const problems = results.flatMap((result) => result.status === "rejected" ? [result.reason.message] : []);
    if (problems.length > 0) throw new Error(problems.join("\n"));
  });
  if (sessions.length === 0) return null;

  return (
    <Section
      title="Cut short"
      actions={sessions.length > 1 && (
        <Button icon={Play} busy={resume.busy} onClick={() => resume.run(sessions)}>Resume all</Button>
      )}
    >
      <Notice>{resume.error}</Notice>
      <Card>
        {sessions.map((session) => (
          <Row key={session.id} class="pr-1.5">
            <a href={`/sessions/${session.id}`} class="min-w-0 flex-1 text-sm">
              <span class="block truncate font-medium">{titleOf(session)}</span>
              <span class="block truncate text-xs text-muted">{placeOf(session, live)}</span>
            </a>
            <Button disabled={resume.busy} onClick={() => resume.run([session])}>Resume</Button>
            <IconButton icon={X} label="Dismiss" onClick={() => api.sessions.dismiss(session.id).catch(toastError)} />
          </Row>
        ))}
      </Card>
    </Section>
  );
}
