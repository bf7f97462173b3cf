// Seeded fuzzing of what reads the files that people write: settings, key bindings, rules and manifests.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { readConfigFile } from "../../../cli/config_file.ts";
import { ClaudeRules } from "../../../core/agents/claude/controls/rules.ts";
import { chatKeysOf } from "../../../core/agents/claude/key_bindings.ts";
import { readSetting } from "../../../core/agents/claude/user_settings.ts";
import { readTemplate } from "../../../core/forge/draft.ts";
import { Git } from "../../../core/git/run.ts";
import { parseConfig } from "../../../core/repos/config.ts";
import { javascriptCommands } from "../../../core/repos/proposal/javascript.ts";
import { Project } from "../../../core/repos/proposal/project.ts";
import { cargoCommands, makeCommands, uvCommands } from "../../../core/repos/proposal/toolchains.ts";
import { copyIncluded } from "../../../core/worktrees/include.ts";
import { manifestFlags } from "../../../core/worktrees/summary/manifests.ts";
import { assertSendable, mutantOf, SEED, textOf } from "../../support/fuzz.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";

const filesLike = (sample: unknown) =>
  fc.tuple(mutantOf([sample]), fc.option(fc.nat(200), { freq: 2 })).map(([value, end]) =>
    JSON.stringify(value, null, 1).slice(0, end ?? undefined)
  );

Deno.test("a config file is read, or refused with its line and in the program's own words", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.root, "config.jsonc");
  const user = { port: 1, host: "::1", origins: ["https://a.test"], dataDir: "d", agents: { a: ["a"], b: "b c" } };
  const isExplained = ({ message }: Error) =>
    assert.match(message, /(^|: )line \d+: (?!.*(is not a function|is not iterable|Cannot read prop))/);
  const property = fc.asyncProperty(filesLike(user), filesLike({ setup: ["a"], check: "b" }), async (own, repo) => {
    writeFileSync(path, own);
    await Promise.try(readConfigFile, path).then(assertSendable, isExplained);
    await parseConfig(repo).then((it) => assert(Object.values(it).every((it) => typeof it === "string")), isExplained);
  });
  await fc.assert(property, { seed: SEED, numRuns: 400 });
});

Deno.test("a key is pressed only for the action that it is bound to", async () => {
  const keys = textOf(["ctrl+", "Shift+", "constructor", "enter", "Esc", "s", "j", " ", "+"], 3);
  const action = fc.constantFrom("chat:submit", "chat:stash", "chat:cancel", "chat:newline", null);
  const property = fc.property(fc.dictionary(keys, action), (bindings) => {
    const pressed = Object.values(chatKeysOf(JSON.stringify({ bindings: [{ context: "Chat", bindings }] })));
    const bytes = pressed.filter((it) => it !== undefined);
    assert.equal(new Set(bytes).size, bytes.length);
    assert(bytes.every((it) => it !== "" && !/function|NaN/.test(it)), bytes.join());
  });
  await fc.assert(property, { seed: SEED, numRuns: 2000 });
});

Deno.test("taking a rule out and putting it back leaves every other rule and comment", async () => {
  await using sandbox = new Sandbox();
  mkdirSync(join(sandbox.root, ".claude"));
  const [path, store] = [join(sandbox.root, ".claude/settings.local.json"), new ClaudeRules()];
  const rule = textOf(["Bash(", ")", ",", '"', "\\", "//", "é", "木", "…", "\n"], 5);
  const gap = fc.constantFrom("", " ", "\r\n", "/* a, note */", "// a, note\n");
  const list = fc.uniqueArray(fc.tuple(gap, rule, gap), { minLength: 1, selector: ([, rule]) => rule });
  const property = fc.asyncProperty(list, fc.nat(), async (list, pick) => {
    const items = list.map(([before, rule, after]) => before + JSON.stringify(rule) + after);
    writeFileSync(path, `{ "permissions": { "allow": [${items.join()}] } }`);
    const notes = () => readFileSync(path, "utf8").split("a, note").length;
    const [rules, before] = [list.map(([, rule]) => rule), notes()];
    const [taken] = rules.splice(pick % rules.length, 1);
    await store.remove(sandbox.root, taken!);
    assert.deepEqual(await store.list(sandbox.root), rules);
    await store.add(sandbox.root, taken!);
    assert.deepEqual([await store.list(sandbox.root), notes()], [[...rules, taken], before]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 60 });
});

const MANIFESTS: Record<string, (names: string[]) => string> = {
  "package.json": (names) =>
    JSON.stringify({ dependencies: Object.fromEntries(names.map((it) => [it, "1"])) }, null, 2),
  "Cargo.toml": (names) => `[dependencies]\n${names.map((it) => `${it} = "1"\n`).join("")}`,
  "pyproject.toml": (names) => `[project]\ndependencies = [\n${names.map((it) => `  "${it}>=1",\n`).join("")}]\n`,
  "requirements.txt": (names) => names.map((it) => `${it}==1\n`).join(""),
  "go.mod": (names) => `require (\n${names.map((it) => `\t${it} v1.0.0\n`).join("")})\n`,
  "Gemfile": (names) => names.map((it) => `gem "${it}"\n`).join(""),
};

Deno.test("a manifest's new dependency is named, however the file is saved", async () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z_-]{0,8}$/), { minLength: 1 });
  const saved = fc.constantFrom<(text: string) => string>(
    (text) => text,
    (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
    (text) => text.replaceAll("\n", " \n").trimEnd(),
  );
  const property = fc.property(fc.constantFrom(...Object.keys(MANIFESTS)), names, saved, (path, names, save) => {
    const [before, after] = [names.slice(1), names].map((it) => save(MANIFESTS[path]!(it)));
    assert.deepEqual(manifestFlags(path, before!, after!), [{ kind: "dependency", path, detail: names[0] }]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

// A pattern that backtracks takes minutes over these, with the daemon frozen.
Deno.test("files of nothing but blank lines or brackets are read at once", async () => {
  await using sandbox = new Sandbox();
  const [blank, deep] = [`${"\n".repeat(300_000)}x`, "[".repeat(100_000)];
  const repo = TestRepo.create(sandbox, "shop", {
    ...Object.fromEntries(["Cargo.toml", "pyproject.toml", "uv.lock", "Makefile"].map((name) => [name, blank])),
    "package.json": JSON.stringify({ scripts: { test: blank } }),
    ".claude/settings.json": deep,
  });
  const project = await Project.at(new Git(repo.path, sandbox.env), repo.head, () => Promise.resolve(true));
  const startedAt = performance.now();
  for (const read of [cargoCommands, uvCommands, makeCommands, javascriptCommands]) assert(await read(project));
  assert.equal(await project.json(".claude/settings.json"), undefined);
  assert.equal(
    await readSetting("model", { cwd: repo.path, configDir: sandbox.claudeDir, env: sandbox.env }),
    undefined,
  );
  for (const path of Object.keys(MANIFESTS)) assert.deepEqual(manifestFlags(path, blank, deep), []);
  assert(performance.now() - startedAt < 20_000);
});

Deno.test("a list of files to copy or a template that cannot be read as it is saved says so", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox, "shop", { "pull_request_template.md": "#\0 \0A\0" });
  const git = new Git(repo.path, sandbox.env);
  assert.match(await readTemplate(git, repo.head), /^<!-- pull_request_template.md .* not saved as UTF-8. -->$/);
  for (const [list, cause] of [[".\0e\0", /UTF-8/], [".env\rkey.pem\r", /line endings/]] as const) {
    repo.write({ ".worktreeinclude": list });
    await assert.rejects(copyIncluded(git, "", sandbox.root, new AbortController().signal), cause);
  }
});
