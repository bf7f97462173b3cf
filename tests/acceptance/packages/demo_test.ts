import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { CACHE_DIR, fetchClaude, PINNED_CLAUDE_VERSION } from "../../../cli/demo/fetch_claude.ts";
import { installClaude } from "../../support/claude.ts";
import { PROGRAM, runCli } from "../../support/daemon.ts";
import { assertDemoWorks } from "../../support/demo.ts";
import { CHECKOUT, tool } from "../../support/packages.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("the packed file's demo runs the user's own Claude Code, and leaves their home alone", async () => {
  await using sandbox = new Sandbox();
  await installClaude(sandbox);
  await tool([Deno.execPath(), "task", "pack"], { cwd: CHECKOUT });
  sandbox.env.DENO_DIR = join(sandbox.root, "empty");
  const printed = await assertDemoWorks(sandbox, [Deno.execPath(), "run", "-A", join(CHECKOUT, "dist/arboretum.js")]);
  assert.match(printed, /with your Claude Code \d/);
});

Deno.test("where Claude Code is too old, the demo runs the one from npm", async () => {
  await using sandbox = new Sandbox();
  await fetchClaude(PINNED_CLAUDE_VERSION);
  await Deno.writeTextFile(join(sandbox.home, "claude"), "#!/bin/sh\necho 1.0.0", { mode: 0o755 });
  Object.assign(sandbox.env, { XDG_CACHE_HOME: dirname(CACHE_DIR), PATH: `${sandbox.home}:${sandbox.env.PATH}` });
  assert.match(await assertDemoWorks(sandbox, PROGRAM), /from npm, since "claude" is not version/);
});

Deno.test("a demo that cannot start says why, and leaves no file", async () => {
  await using sandbox = new Sandbox();
  await installClaude(sandbox);
  const temporary = sandbox.env.TMPDIR = await Deno.makeTempDir({ dir: sandbox.root });
  for (
    const [flags, reason] of [["--claude-bin=nowhere", /"nowhere" was not found/], ["--prot=1", /--prot/]] as const
  ) {
    const { code, stderr } = await runCli(sandbox, ["demo", flags]);
    assert.equal(code, 1);
    assert.match(stderr, reason);
  }
  assert.deepEqual(readdirSync(temporary), []);
});
