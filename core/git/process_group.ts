// Ending a detached child together with whatever it started.

/** Time for git to remove its lock files. */
const GRACE_MS = 2000;

export async function endProcessGroup(child: Deno.ChildProcess): Promise<void> {
  const signal = (name: Deno.Signal): void => {
    try {
      Deno.kill(-child.pid, name);
    } catch {
      // The whole group has exited.
    }
  };
  signal("SIGTERM");
  const timer = setTimeout(() => signal("SIGKILL"), GRACE_MS);
  await child.status;
  clearTimeout(timer);
  signal("SIGKILL");
}
