// A data directory whose path is too long for a socket, and awkward for a shell.

import assert from "node:assert/strict";
import { join } from "node:path";
import { runCli } from "../../support/daemon.ts";
import { rigWith } from "./rig.ts";

Deno.test("hooks and the command line reach a daemon whose socket has no path short enough", async () => {
  await using rig = await rigWith((sandbox) => {
    sandbox.dataDir = join(sandbox.root, "long".repeat(50), "it's $HOME é");
    return {};
  });
  const cli = async (...args: string[]) => {
    const { code, stdout, stderr } = await runCli(rig.sandbox, args);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const claude = await rig.claude();
  await claude.idle();
  await cli("send", claude.id, "Build @bash");

  const dialog = await claude.dialog();
  assert(!dialog.options.some(({ label }) => /auto mode/.test(label)), "it came by the hook, not from the screen");
  assert.partialDeepStrictEqual(JSON.parse(await cli("ls", "--json")), [{ id: claude.id, dialog: { id: dialog.id } }]);
  await claude.choose(dialog, "allow");
  await claude.finished();
  await cli("stop", claude.id);
  assert.equal((await claude.get()).stopped, true);
});
