import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Rig } from "../../support/claude_rig.ts";
import {
  assertHooksWork,
  assertSearchWorks,
  assertServesPages,
  CHECKOUT,
  serveWith,
  tool,
} from "../../support/packages.ts";
import { readCompiled } from "./compiled.ts";

const deno = Deno.execPath();

Deno.test("the packed file runs with an empty cache and no network, and starts sessions once it is gone", async () => {
  await using rig = new Rig();
  await tool([deno, "task", "pack"], { cwd: CHECKOUT });
  const file = join(rig.sandbox.root, "arboretum.js");
  await Deno.copyFile(join(CHECKOUT, "dist/arboretum.js"), file);
  rig.sandbox.env.DENO_DIR = join(rig.sandbox.root, "empty");
  await serveWith(rig, [deno, "run", "-A", file]);
  await assertServesPages(rig.daemon);
  await assertSearchWorks(rig.daemon);

  // It started itself again to get KV, and is still the process that was launched.
  assert.equal((await rig.daemon.api.get<{ pid: number }>("/daemon")).pid, rig.daemon.pid);
  await Deno.remove(file);
  await assertHooksWork(rig, await rig.claude(), "from-the-file.txt");
  assert.equal(rig.daemon.stderr, "");
});

Deno.test("a built checkout runs with no network from somebody else's project", async () => {
  await using rig = new Rig();
  await serveWith(rig, [deno, "run", "-A", join(CHECKOUT, "main.ts")]);
  await assertServesPages(rig.daemon);
  assert.equal((await rig.daemon.startSession({ command: "bash", cwd: rig.project })).status, "running");
  assert(!existsSync(join(rig.sandbox.home, "deno.lock")));
});

Deno.test("what compile embeds runs with the settings that it embeds, and an unknown target is refused", async () => {
  await using rig = new Rig();
  const { sandbox } = rig;
  const target = `${Deno.build.os === "darwin" ? "macos" : "linux"}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
  await tool([deno, "task", "pack"], { cwd: CHECKOUT });
  await Deno.mkdir(join(sandbox.root, "dist"));
  await Deno.copyFile(join(CHECKOUT, "dist/arboretum.js"), join(sandbox.root, "dist/arboretum.js"));
  // Deno stands in for its own runtime, which would be a download. The result holds the program, but does not run it.
  const options = { cwd: sandbox.root, env: { ...sandbox.env, DENORT_BIN: deno }, clearEnv: true };
  const compile = (name: string) => tool([deno, "run", "-A", join(CHECKOUT, "scripts/compile.ts"), name], options);

  await compile(target);
  const { program, flags } = readCompiled(join(sandbox.root, `dist/arboretum-${target}`));
  assert(flags.includes("--unstable-kv") && flags.some((flag) => flag.includes("--max-semi-space-size")), `${flags}`);
  await Deno.writeFile(join(sandbox.root, "embedded.js"), program);
  await serveWith(rig, [deno, "run", "--no-config", "--no-prompt", ...flags, join(sandbox.root, "embedded.js")]);
  await assertServesPages(rig.daemon);
  assert.equal((await rig.daemon.startSession({ command: "bash" })).status, "running");
  await assert.rejects(compile("windows-x64"), /no target "windows-x64".*linux-arm64, macos-x64/);
});

Deno.test("as a binary, it starts its shims and hooks by running itself, also after it was replaced", async () => {
  await using rig = new Rig();
  await tool([deno, "task", "pack"], { cwd: CHECKOUT });
  // What the program can see of being a binary: the flag, and an executable that takes its own arguments.
  const [binary, preload] = [join(rig.sandbox.root, "arboretum"), join(rig.sandbox.root, "standalone.js")];
  const pretence = `Deno.build = { ...Deno.build, standalone: true }; Deno.execPath = () => ${JSON.stringify(binary)};`;
  await Deno.writeTextFile(preload, pretence);
  const install = async (release: string) => {
    const run = `'${deno}' run -A --preload '${preload}' '${CHECKOUT}/dist/arboretum.js'`;
    await Deno.writeTextFile(`${binary}.new`, `#!/bin/sh\necho ${release} $1 >> ~/runs\nexec ${run} "$@"\n`, {
      mode: 0o755,
    });
    await Deno.rename(`${binary}.new`, binary);
  };
  await install("old");
  await serveWith(rig, [binary]);
  await install("new");
  await assertHooksWork(rig, await rig.claude(), "from-the-binary.txt");
  assert.match(await Deno.readTextFile(join(rig.sandbox.home, "runs")), /^old --port\nnew shim\n(new hook\n)+$/);
  await assertSearchWorks(rig.daemon);
});
