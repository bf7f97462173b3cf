// What is proposed for the shapes that real repositories have.

import assert from "node:assert/strict";
import { join } from "node:path";
import { acceptProposal, proposeSettings } from "../../../core/repos/proposal/proposal.ts";
import { changeSettings } from "../../../core/repos/settings.ts";
import { TestProject } from "../../support/project.ts";
import type { Files } from "../../support/repo.ts";

const json = (value: unknown) => JSON.stringify(value, null, 2);
const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
const APP = { scripts: { test: "vitest", dev: "vite" }, devDependencies: { vite: "7" } };
const PORT = "PORT=$ARBORETUM_PORT";
const node = (
  program: string,
  install: string,
) => [`${program} ${install}`, `${program} run test`, `${PORT} ${program} run dev`];

/** The files, then setup, check and run, and the notes. */
const SHAPES: Record<string, [Files, (string | undefined)[], RegExp?]> = {
  "npm, saved on Windows": [{ "package.json": windows(json(APP)), "package-lock.json": "{}" }, node("npm", "ci")],
  "npm with no lock file": [{ "package.json": json(APP) }, node("npm", "install --no-package-lock")],
  "npm init": [{ "package.json": json({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) }, []],
  "pnpm beside an old lock file": [
    { "package.json": json(APP), "pnpm-lock.yaml": "", "package-lock.json": "{}" },
    node("pnpm", "install --frozen-lockfile"),
    /lock files for pnpm and npm/,
  ],
  "Yarn 1, not installed": [
    { "package.json": json(APP), "yarn.lock": "# yarn lockfile v1\n" },
    node("yarn", "install --frozen-lockfile"),
    /`yarn` was not found/,
  ],
  "Yarn 4 by packageManager": [
    { "package.json": json({ ...APP, packageManager: "yarn@4.5.0+sha512.ab" }), "yarn.lock": "", "bun.lock": "" },
    node("corepack yarn", "install --immutable"),
  ],
  "bun": [{ "package.json": json(APP), "bun.lockb": "\0" }, node("bun", "install --frozen-lockfile")],
  "scripts that watch or rewrite": [
    {
      "package.json": json({
        packageManager: "$(touch x)@1",
        scripts: {
          check: "biome check --write",
          typecheck: "tsc",
          test: "jest --watchAll",
          "test:unit": "jest",
          dev: 1,
        },
      }),
    },
    [undefined, "npm run typecheck\nnpm run test:unit"],
  ],
  "Deno": [
    {
      "deno.jsonc": '{ // Tasks.\n"tasks": { "check": "deno lint", "dev": { "command": "deno serve a.ts" }, }, }',
      "deno.lock": "{}",
      "src/cart_test.ts": "",
    },
    ["deno install --frozen", "deno task check\ndeno test -A", `${PORT} deno task dev`],
  ],
  "Cargo": [
    { "Cargo.toml": windows("[workspace]\n"), "Cargo.lock": "", "src/main.rs": "" },
    ["cargo fetch --locked", "cargo test --workspace", `${PORT} cargo run`],
  ],
  "Go beside a package.json with a conflict": [
    { "go.mod": "", "go.sum": "", "main.go": "", "package.json": '{\n<<<<<<< HEAD\n"scripts": {} }' },
    ["go mod download", "go test ./...", `${PORT} go run .`],
    /package.json was left out, because line 2/,
  ],
  "a package.json in UTF-16": [{ "package.json": "{\0}\0" }, [], /^package.json .* not saved as UTF-8.$/],
  "uv": [
    {
      "pyproject.toml": windows('[project.optional-dependencies]\ndev = [\n  "pytest>=8",\n]\n[tool.ruff]\n'),
      "uv.lock": "",
      "manage.py": "",
    },
    ["uv sync --locked --all-extras", "uv run --all-extras pytest", "uv run manage.py runserver $ARBORETUM_PORT"],
  ],
  "a Makefile over Go": [
    {
      "Makefile": windows(
        "lint test: build ## Tests\n\tgo test\n.PHONY: dev\nrun := 1\ninstall:\n\tcp a /bin\n# serve:\n",
      ),
      "go.mod": "",
      "go.sum": "",
    },
    ["go mod download", "make test"],
  ],
};

Deno.test("settings are proposed from a repository's files", async (t) => {
  await using project = await TestProject.open();
  const { main, services, repoId } = project;
  const tracker = services.repos.tracker(repoId);
  const bin = join(project.root, "tools");
  Deno.mkdirSync(bin);
  for (const name of ["npm", "pnpm", "bun", "corepack", "deno", "cargo", "go", "uv", "make"]) {
    Deno.writeTextFileSync(join(bin, name), "", { mode: 0o755 });
  }
  const propose = (files: Files) => {
    main.git("rm", "-rq", ".");
    main.commit("Another shape", files);
    return proposeSettings(tracker, { PATH: bin });
  };

  for (const [name, [files, [setup, check, run], note = /^$/]] of Object.entries(SHAPES)) {
    await t.step(name, async () => {
      const { settings, notes } = await propose(files);
      assert.deepEqual([settings.setup, settings.check, settings.run], [setup, check, run]);
      assert.deepEqual(
        [settings.agentBesideSetup, settings.setupCanRerun],
        setup ? [true, true] : [undefined, undefined],
      );
      assert.match(notes.join("\n"), note);
    });
  }

  await t.step("a setup of the project's own is no plain install, and a hook in its config file stays", async () => {
    const files = { "Makefile": "setup:\ntest:\n", ".arboretum.jsonc": '{ "check": "./ci" }' };
    assert.deepEqual((await propose(files)).settings, { setup: "make setup" });
  });

  await t.step("ignored files are copied once that is accepted", async () => {
    const wanted = { ".env": "A=1", "apps/[id]/.env.local": "B=2" };
    main.write({ ...wanted, ".env.production": "", "node_modules/a/.env": "", "debug.log": "" });
    main.git("config", "core.excludesFile", join(project.root, "ignore"));
    Deno.writeTextFileSync(join(project.root, "ignore"), ".env*\nnode_modules\n*.log\n");
    const { settings } = await propose({ "apps/[id]/app.js": "" });
    assert.deepEqual(settings, { copyFiles: "/.env\n/apps/\\[id]/.env.local" });
    assert(!(await project.create("before")).has(".env"));
    for (let taps = 0; taps < 2; taps++) await acceptProposal(tracker, settings);
    const copied = (await project.create("after")).git("ls-files", "--others");
    assert.deepEqual(copied.split("\n"), Object.keys(wanted));
    assert.deepEqual((await proposeSettings(tracker, {})).settings, {});
  });

  await t.step("accepting replaces nothing that another device has set", async () => {
    await changeSettings(tracker, { check: "./mine" });
    await assert.rejects(acceptProposal(tracker, { setup: "npm ci", check: "npm run test" }), { code: "stale_config" });
    assert.deepEqual([tracker.record.settings.setup, tracker.record.settings.check], ["", "./mine"]);
  });
});
