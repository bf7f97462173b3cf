// Waiting for a terminal to react.

import type { TerminalProcess } from "../../terminal/terminal_process.ts";

/** Claude acts on a key within tens of milliseconds. After this long, it is not going to. */
const REACTION_MS = 4000;
/** State that does not show on the screen, such as the registry's, is looked at this often during a wait. */
const GLANCE_MS = 100;

/** The first truthy result of `look`, which reads the screen. Undefined if there is none in time. */
export async function waitForScreen<T>(
  terminal: TerminalProcess,
  look: () => Promise<T | false | undefined>,
  patienceMs: number = REACTION_MS,
): Promise<T | undefined> {
  const deadline = Date.now() + patienceMs;
  while (true) {
    const changed = Promise.withResolvers<void>();
    using cleanup = new DisposableStack();
    cleanup.defer(terminal.screenChanged.on(changed.resolve));
    const result = await look();
    if (result) return result;
    if (Date.now() >= deadline) return undefined;
    cleanup.adopt(setTimeout(changed.resolve, GLANCE_MS), clearTimeout);
    await changed.promise;
  }
}
