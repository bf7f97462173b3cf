import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { PROGRAM, runCli } from "../../support/daemon.ts";
import { CHECKOUT, tool } from "../../support/packages.ts";
import { Sandbox } from "../../support/sandbox.ts";

const hasActionlint = which.sync("actionlint", { nothrow: true }) !== null;
const ignore = !hasActionlint && !Deno.env.get("CI");

Deno.test(`the workflows pass actionlint${ignore ? " (skipped: it is not on PATH)" : ""}`, { ignore }, async () => {
  const workflows = globSync(".github/workflows/*.yml", { cwd: CHECKOUT });
  assert(workflows.length > 0);
  assert.equal(await tool(["actionlint", ...workflows], { cwd: CHECKOUT }), "");
});

Deno.test("the smoke test that a binary gets passes for a working program, and fails for another", async () => {
  const smoke = (...program: string[]) =>
    tool([Deno.execPath(), "run", "-A", "tests/smoke/main.ts", ...program], { cwd: CHECKOUT });
  assert.match(await smoke(...PROGRAM), /passed/);
  await assert.rejects(smoke("true"), /The daemon exited/);
});

Deno.test("Windows is pointed to WSL", async () => {
  await using sandbox = new Sandbox();
  const preload = join(sandbox.root, "windows.js");
  await Deno.writeTextFile(preload, 'Deno.build = { ...Deno.build, os: "windows" };');
  const { code, stderr } = await runCli(sandbox, [], { program: PROGRAM.toSpliced(2, 0, "--preload", preload) });
  assert.equal(code, 1);
  assert.match(stderr, /^arboretum: Windows .* inside WSL/);
});

// A `deno test` or `deno check` of the tests that is not given --lock=tests/deno.lock adds theirs to the wrong file.
Deno.test("deno.lock, all of which every task fetches, holds the tests' versions and none of their libraries", async () => {
  const packagesIn = async (file: string) =>
    Object.keys(JSON.parse(await tool(["git", "show", `:${file}`], { cwd: CHECKOUT })).npm);
  const [product, tests] = [await packagesIn("deno.lock"), await packagesIn("tests/deno.lock")];
  assert.deepEqual(product.filter((name) => /^(axe-core|fast-check|playwright|@anthropic-ai)/.test(name)), []);
  assert.deepEqual(product.filter((name) => !tests.includes(name)), []);
});
