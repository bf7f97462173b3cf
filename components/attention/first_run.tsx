// The dashboard before it has a repository.

import { FolderGit2, FolderPlus } from "lucide-preact";
import type { VNode } from "preact";
import { useApi, useLive } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { openOverlay } from "../shell/open_overlay.ts";
import { addRepo } from "../worktree/repos/adding.ts";
import { Button } from "../ui/button.tsx";
import { Card, Row, Section } from "../ui/layout.tsx";
import { Empty } from "../ui/notice.tsx";
import { Path } from "../ui/path.tsx";
import { toastError } from "../ui/toast.tsx";

export function FirstRun(): VNode {
  const api = useApi();
  const live = useLive();
  const { data } = useResource((api) => api.repos.suggestions(), { topic: "history" });
  return (
    <>
      <Card>
        <Empty
          icon={FolderGit2}
          title="Start with a repository"
          hint="Each task gets a worktree of its own, with Claude Code running in it."
        >
          <Button variant="primary" icon={FolderPlus} onClick={() => openOverlay({ name: "addRepo" })}>
            Add repository
          </Button>
        </Empty>
      </Card>
      {data && data.items.length > 0 && (
        <Section title="Where you used an agent lately">
          <Card>
            {data.items.map(({ name, path }) => (
              <Row key={path}>
                <span class="min-w-0 flex-1 text-sm">
                  <span class="block truncate font-medium">{name}</span>
                  <Path path={live.shortPath(path)} class="block text-xs text-muted" />
                </span>
                <Button aria-label={`Add ${name}`} onClick={() => addRepo(api, path).catch(toastError)}>Add</Button>
              </Row>
            ))}
          </Card>
        </Section>
      )}
    </>
  );
}
