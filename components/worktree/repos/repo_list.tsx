// The repositories, each leading to its settings.

import { ChevronRight, FolderGit2 } from "lucide-preact";
import type { VNode } from "preact";
import { onMachine } from "../../../protocol/standing.ts";
import { useLive } from "../../client/live.ts";
import { Card, Row } from "../../ui/layout.tsx";

export function RepoList(): VNode {
  const live = useLive();
  const repos = live.repos.value;
  return (
    <Card class="overflow-hidden">
      {repos.map(({ id, name, path, problem, machine }) => (
        <a key={id} href={`/repos/${id}`} class="block -outline-offset-2 hover:bg-sunken">
          <Row>
            <FolderGit2 size={16} class="text-muted" />
            <div class="min-w-0 flex-1">
              <p class="truncate text-sm font-medium">{onMachine(machine, name, live)}</p>
              <p class={`truncate text-xs ${problem ? "text-danger" : "text-muted"}`}>
                {problem ?? live.shortPath(path)}
              </p>
            </div>
            <ChevronRight size={16} class="text-muted" />
          </Row>
        </a>
      ))}
      {repos.length === 0 && <Row class="text-sm text-muted">No repositories yet. Add one to start a task in it.</Row>}
    </Card>
  );
}
