// Sending New task, as one task or as several attempts.

import type { NewTask } from "../../../protocol/worktrees.ts";
import type { DaemonApi } from "../../client/api.ts";
import { toast } from "../../ui/toast.tsx";

/** Returns the page to go to. After a task for the backlog there is none, since the next one often follows. */
export async function startTasks(api: DaemonApi, request: NewTask, otherModels: string[]): Promise<string | undefined> {
  if (otherModels.length > 0 && !request.from) {
    const attempts = [request.model, ...otherModels].map((model) => ({ model: model || undefined }));
    const { items } = await api.backlog.startAttempts({ ...request, model: undefined, attempts });
    return `/attempts/${items[0]?.worktree.attempt?.group}`;
  }
  const { sessionId, worktree } = await api.worktrees.startTask(request);
  if (request.when || request.after) return void toast(`${worktree.branch} is in the backlog`);
  return sessionId ? `/sessions/${sessionId}` : `/worktrees/${worktree.id}`;
}
