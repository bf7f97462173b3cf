// Which id a dialog has, and when clients are told of it.

import assert from "node:assert/strict";
import { copyFileSync, globSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { DialogTracker } from "../../../core/agents/claude/dialogs/dialog_tracker.ts";
import { readScreen } from "../../../core/agents/claude/dialogs/reading.ts";
import { SavedDialogs } from "../../../core/agents/claude/dialogs/saved_dialogs.ts";
import { parseDialog, unknownDialog } from "../../../core/agents/claude/screen/parse.ts";
import { Store } from "../../../core/platform/store/store.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import { TICKS } from "../../support/processes.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { captured } from "../../support/screens.ts";
import { until } from "../../support/until.ts";

const EPOCH = "waiting@1";
const OPEN = new AbortController().signal;
const request = (command: string) => ({
  hook_event_name: "PermissionRequest",
  session_id: "",
  tool_name: "Bash",
  tool_input: { command },
});

Deno.test("a daemon that is killed as it announces a dialog has that dialog's id on disk", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  const woken = new Emitter();
  const tracker = new DialogTracker(new SavedDialogs(context).of("session"), () => woken.emit());
  sandbox.defer(() => tracker.held.release());
  const remains = join(sandbox.root, "remains");
  mkdirSync(remains);

  tracker.held.hold(request("ls"), OPEN);
  const { id } = await until("the dialog", woken, () => {
    tracker.update(EPOCH, true, undefined);
    if (!tracker.current) return undefined;
    for (const file of globSync(`${sandbox.dataDir}/store.db*`)) copyFileSync(file, join(remains, basename(file)));
    return tracker.current;
  });

  await using store = await Store.open(join(remains, "store.db"));
  assert.equal(new SavedDialogs({ ...context, store }).of("session").get()?.id, id);
});

Deno.test("a request that is drawn well before the registry says `waiting` keeps its id and its hook", async () => {
  await using sandbox = new Sandbox();
  const woken = new Emitter();
  const tracker = new DialogTracker(new SavedDialogs(await sandbox.context()).of("session"), () => woken.emit());
  sandbox.defer(() => tracker.held.release());

  tracker.held.hold(request("ls"), OPEN);
  const { id } = await until("the dialog", woken, () => (tracker.update("busy@0", true, undefined), tracker.current));
  tracker.held.find(id)!.openedAt -= 1000;
  tracker.update(EPOCH, true, undefined);
  assert.deepEqual([tracker.current?.id, tracker.held.first?.id], [id, id]);

  tracker.update("waiting@2", true, undefined);
  assert.equal(tracker.held.first, undefined);
});

Deno.test("a dialog on screen gives a registry that still says `busy` longer to catch up", async () => {
  await using sandbox = new Sandbox();
  const saved = new SavedDialogs(await sandbox.context());
  const reading = readScreen(parseDialog(captured("bash-80x24.txt"))!, { name: "Bash", input: { command: "ls" } });
  const settlesSlowly = (statusEpoch: string): boolean => {
    let waitMs = 0;
    new DialogTracker(saved.of(statusEpoch), (afterMs) => waitMs = afterMs)
      .update(statusEpoch, true, { statusEpoch, activity: "waiting", reading });
    return waitMs > 1000;
  };
  assert.deepEqual(["busy@0", EPOCH].map(settlesSlowly), [true, false]);
});

Deno.test("an unknown screen loses its id to a key whose effect, on digits alone, is drawn after it was counted", async () => {
  await using sandbox = new Sandbox();
  const tracker = new DialogTracker(new SavedDialogs(await sandbox.context()).of("session"), () => {});
  const look = (text: string, inputs: number) => {
    const reading = readScreen(unknownDialog({ ...captured("bash-80x24.txt"), lines: [text] }), undefined, inputs);
    tracker.update(EPOCH, true, { statusEpoch: EPOCH, activity: "waiting", reading });
    return tracker.current?.id;
  };
  const first = await until("the dialog", TICKS, () => look("Wait for 10s", 0));
  assert.deepEqual([look("Wait for 11s", 0), look("Wait for 11s", 1)], [first, first]);
  await until("another id", TICKS, () => look("Wait for 90s", 1) !== first);
});
