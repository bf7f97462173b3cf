// Ending a child process that has outstayed its time.

/** Time for git to remove its lock files. */
const GRACE_MS = 2000;

/** With `group`, the child must be detached, and whatever it started goes too. */
export async function terminate(child: Deno.ChildProcess, { group }: { group: boolean }): Promise<void> {
  const signal = (name: Deno.Signal): void => {
    try {
      if (group) Deno.kill(-child.pid, name);
      else child.kill(name);
    } catch {
      // It has exited.
    }
  };
  signal("SIGTERM");
  const timer = setTimeout(() => signal("SIGKILL"), GRACE_MS);
  await child.status;
  clearTimeout(timer);
  signal("SIGKILL");
}
