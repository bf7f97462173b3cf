// Tests of a daemon that the kernel ends if it takes too much memory or processor time.

import { PROGRAM, TestDaemon } from "../../support/daemon.ts";
import { HAS_PROC } from "../../support/processes.ts";
import { Sandbox } from "../../support/sandbox.ts";

/** It counts all writable memory, used or not, of which an idle Deno has about 560 MiB. */
export const CAP_MIB = 1024;
/** Processor time, unlike the clock's, is the same on a busy machine. */
const CAP_SECONDS = 20;

/** Each shim inherits the same caps. */
export const CAPPED = { program: ["prlimit", `--data=${CAP_MIB << 20}`, `--cpu=${CAP_SECONDS}`, ...PROGRAM] };

export function cappedTest(name: string, test: (daemon: TestDaemon) => Promise<void>): void {
  Deno.test(name, { ignore: !HAS_PROC }, async () => {
    await using sandbox = new Sandbox();
    await using daemon = await TestDaemon.start(sandbox, CAPPED);
    await test(daemon);
  });
}
