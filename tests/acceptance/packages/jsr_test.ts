import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import config from "../../../deno.json" with { type: "json" };
import { Rig } from "../../support/claude_rig.ts";
import { runCli } from "../../support/daemon.ts";
import {
  assertHooksWork,
  assertSearchWorks,
  assertServesPages,
  CHECKOUT,
  serveWith,
  tool,
} from "../../support/packages.ts";
import { Registry } from "../../support/registry.ts";

const deno = Deno.execPath();

Deno.test("published to a registry, it runs as jsr:@arboretum/daemon with -A alone", async (t) => {
  await using rig = new Rig();
  const { sandbox } = rig;
  const registry = rig.use(new Registry(sandbox.root));
  const JSR_URL = registry.url;
  const publish = [deno, "publish", "--token=made-up", "--allow-dirty", "--no-provenance"];
  assert.doesNotMatch(await tool(publish, { cwd: CHECKOUT, env: { JSR_URL, NO_COLOR: "1" } }), /^warning/im);

  const server = await fetch(new URL(`@arboretum/daemon/${config.version}/_build/server.js`, JSR_URL));
  assert((await server.text()).includes('import("npm:web-push@'), "The bundle cannot find web-push");

  // The product itself gets no network, so the package's npm dependencies are fetched for it, into an empty cache.
  const DENO_DIR = join(sandbox.root, "deno");
  await tool([deno, "cache", "--no-config", "jsr:@arboretum/daemon"], {
    cwd: sandbox.home,
    env: { JSR_URL, DENO_DIR },
  });
  Object.assign(sandbox.env, { JSR_URL, DENO_DIR });
  const program = [deno, "run", "-A", "jsr:@arboretum/daemon"];
  await serveWith(rig, program);
  const session = await rig.claude();

  await t.step("it serves its pages, and a permission is answered through its hooks", async () => {
    await assertServesPages(rig.daemon);
    await assertSearchWorks(rig.daemon);
    await assertHooksWork(rig, session, "from-jsr.txt");
  });

  await t.step("it needs no build tool, and its commands work inside somebody else's project", async () => {
    const fetched = globSync("npm/*/*", { cwd: DENO_DIR }).join(" ");
    assert.match(fetched, /preact/);
    assert.doesNotMatch(fetched, /esbuild|tailwind|playwright/);
    const install = [deno, "install", "--global", "-A", "--name=arboretum", `--root=${sandbox.root}`, program[3]!];
    await tool(install, { cwd: sandbox.root, env: { JSR_URL, DENO_DIR } });
    for (const each of [program, [join(sandbox.root, "bin/arboretum")]]) {
      const { stdout, stderr } = await runCli(sandbox, ["ls"], { program: each, cwd: rig.project });
      assert(stdout.includes(session.id.slice(0, 8)), stderr);
    }
  });

  await t.step("the example lists a waiting session through the published client", async () => {
    await session.prompt("@bash:touch waits.txt");
    await session.dialog();
    const cwd = await Deno.makeTempDir({ dir: sandbox.root });
    await Deno.copyFile(join(CHECKOUT, "examples/waiting.ts"), join(cwd, "waiting.ts"));
    const options = { cwd, env: { ...sandbox.env, ARBORETUM_TOKEN: rig.daemon.token }, clearEnv: true };
    await tool([deno, "add", "jsr:@arboretum/daemon"], { ...options, env: { JSR_URL, DENO_DIR }, clearEnv: false });
    const printed = await tool([deno, "run", "--quiet", "-NE", "waiting.ts", rig.daemon.url], options);
    assert.match(printed, new RegExp(`^${session.id}  .*touch waits.txt\n$`));
  });
});
