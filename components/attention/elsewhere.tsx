// Running sessions that are in no known repository.

import { Folder, FolderPlus } from "lucide-preact";
import type { VNode } from "preact";
import { onMachine } from "../../protocol/standing.ts";
import { useApi, useLive } from "../client/live.ts";
import { addRepo } from "../worktree/repos/adding.ts";
import { Button } from "../ui/button.tsx";
import { Card, Section } from "../ui/layout.tsx";
import { Path } from "../ui/path.tsx";
import { toastError } from "../ui/toast.tsx";
import { SessionRow } from "./session_row.tsx";

export function Elsewhere({ machine }: { machine?: string }): VNode | null {
  const api = useApi();
  const live = useLive();
  const strays = live.sessions.value.filter((it) => !it.worktreeId && it.status !== "exited" && it.machine === machine);
  if (strays.length === 0) return null;
  return (
    <Section title={onMachine(machine, "Outside your repositories", live)}>
      <Card>
        {[...Map.groupBy(strays, ({ cwd }) => cwd)].map(([cwd, sessions]) => (
          <div key={cwd} class="py-1">
            <div class="flex min-h-8 items-center gap-2 pr-1.5 pl-3">
              <Folder size={16} class="text-muted" />
              <Path path={live.shortPath(cwd)} class="flex-1 text-sm font-medium" />
              {live.shortPath(cwd) !== "~" && (
                <Button
                  variant="ghost"
                  icon={FolderPlus}
                  class="shrink-0"
                  onClick={() => addRepo(api, cwd).catch(toastError)}
                >
                  Add repository
                </Button>
              )}
            </div>
            {sessions.map((session) => <SessionRow key={session.id} session={session} />)}
          </div>
        ))}
      </Card>
    </Section>
  );
}
