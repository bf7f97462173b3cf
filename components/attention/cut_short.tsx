// The sessions that a reboot or a kill interrupted. Nothing resumes until the user says so.

import { Play, Unplug, X } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { placeOf, titleOf } from "../../protocol/standing.ts";
import type { DaemonApi } from "../client/api.ts";
import { useApi, useLive } from "../client/live.ts";
import { MachineScope } from "../machines/machine_scope.tsx";
import { dismissSession, resumeRequest, startSession } from "../session/actions.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Card, Row } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { useSteady } from "../ui/use_steady.ts";

async function resumeInPlace(api: DaemonApi, session: SessionSummary): Promise<void> {
  await startSession(api, resumeRequest(session));
  // The daemon itself drops a session whose conversation has been resumed.
  if (!session.claudeSessionId) await api.sessions.dismiss(session.id);
}

export function CutShort({ sessions }: { sessions: SessionSummary[] }): VNode {
  const api = useApi();
  const live = useLive();
  const box = useRef<HTMLDivElement>(null);
  const steady = useSteady(box);
  const resume = useAction(async (some: SessionSummary[]) => {
    const results = await Promise.allSettled(some.map((session) => resumeInPlace(api, session)));
    const problems = results.flatMap((result) => result.status === "rejected" ? [result.reason.message] : []);
    if (problems.length > 0) throw new Error(problems.join("\n"));
  });

  return (
    <div ref={box} class={`flex flex-col gap-2 ${steady ? "" : "pointer-events-none"}`}>
      <Notice>{resume.error}</Notice>
      <Card>
        <Row class="py-1! pr-1.5">
          <h3 class="flex flex-1 items-center gap-1.5 text-sm font-medium text-danger">
            <Unplug size={14} /> Cut short
          </h3>
          {sessions.length > 1 && (
            <Button icon={Play} busy={resume.busy} onClick={() => resume.run(sessions)}>Resume all</Button>
          )}
        </Row>
        {sessions.map((session) => (
          <Row key={session.id} class="pr-1.5">
            <a href={`/sessions/${session.id}`} class="min-w-0 flex-1 text-sm">
              <span class="block truncate font-medium">{titleOf(session)}</span>
              <span class="block truncate text-xs text-muted">{placeOf(session, live)}</span>
            </a>
            <MachineScope machine={session.machine}>
              <Button disabled={resume.busy} onClick={() => resume.run([session])}>Resume</Button>
              <IconButton icon={X} label="Dismiss" onClick={() => dismissSession(api, session).catch(toastError)} />
            </MachineScope>
          </Row>
        ))}
      </Card>
    </div>
  );
}
