// The parsers of git's output: against the real git on random trees, and on random damage.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { diffFiles, parseFiles, pathsOf } from "../../../core/git/diff.ts";
import { diffLines, parsePatch } from "../../../core/git/patch.ts";
import { parseTouches, wasAbsorbed } from "../../../core/git/landed.ts";
import { mergeAll, parseMerges } from "../../../core/git/merge.ts";
import { parseRefs } from "../../../core/git/refs.ts";
import { Git } from "../../../core/git/run.ts";
import { parseStatus, readStatus } from "../../../core/git/status.ts";
import { listCheckouts, parseCheckouts } from "../../../core/git/worktree.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";

const pieces = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 4 });
const name = pieces("a", " ", "\n", "\t", "-", ":", "*", "?", "\\", '"', "木", "1 ", "! ", "\uFEFF");
const text = fc.array(pieces("x", "y", "+", "-", "@@ -1 +1 @@", "diff ", "\\", " ", "é"), {
  minLength: 1,
  maxLength: 12,
});
const tree = fc.uniqueArray(fc.tuple(name, text), { selector: ([path]) => path, minLength: 1, maxLength: 4 });

Deno.test("awkward names and lines survive status, diff, log and merge", async () => {
  await using sandbox = new Sandbox();
  let run = 0;
  const property = fc.asyncProperty(tree, text, async (files, old) => {
    const contents = (change: (lines: string[]) => string[]) =>
      Object.fromEntries(files.map(([path, lines]) => [path, change(lines).join("\n") + "\n"]));
    const repo = TestRepo.create(sandbox, `repo ${run++}`, contents(() => [...old, "old"]));
    const git = new Git(repo.path, sandbox.env);
    const paths = files.map(([path]) => path).sort();
    const base = repo.head;

    repo.write(contents((lines) => lines));
    assert.deepEqual((await readStatus(git)).changed.sort(), paths);
    const ours = repo.commit("Ours");
    const changes = await diffFiles(git, base, ours);
    assert.deepEqual(pathsOf(changes).sort(), paths);
    for (const file of changes) {
      const after = files.find(([path]) => path === file.path)![1];
      const lines = await diffLines(git, file);
      assert.equal(lines.filter(({ kind }) => kind === "added").length, file.added);
      assert.equal(lines.filter(({ kind }) => kind === "removed").length, file.removed);
      for (const line of lines) {
        if (line.new) assert.equal(line.text, after[line.new - 1]);
        if (line.old) assert.equal(line.text, [...old, "old"][line.old - 1]);
      }
    }

    repo.git("switch", "--detach", base);
    const theirs = repo.commit("Theirs", contents(() => ["theirs"]));
    const merges = await mergeAll(git, [[ours, theirs], [ours, base]]);
    assert.deepEqual(merges.map(({ clean, conflicts }) => [clean, conflicts.sort()]), [[false, paths], [true, []]]);
    assert(!await wasAbsorbed(git, ours, theirs));
    assert(await wasAbsorbed(git, ours, repo.commit("Squash", contents((lines) => lines))));
  });
  await fc.assert(property, { seed: 5, numRuns: 15 });
});

Deno.test("a worktree's path and its lock's reason may hold anything", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox);
  const { path } = repo.worktree("work", `${repo.path} \nbare`);
  repo.git("worktree", "lock", "--reason", "two\nlines", path);
  assert.partialDeepStrictEqual(await listCheckouts(new Git(repo.path, sandbox.env)), [
    { main: true, locked: null },
    { path, branch: "work", main: false, bare: false, locked: "two\nlines" },
  ]);
});

Deno.test("no output makes a parser throw, or yield a hole or a number that is none", async () => {
  const tokens = [
    ...["\0", "\0\0", "\n", "\t", " ", "1", "2", "u", "?", "!", ":", "-", "+", "\\", "R100", "a/", "constructor"],
    ...["worktree ", "HEAD ", "locked", "@@ -1,2 +3 @@", "refs/heads/a", "refs/remotes/o/a", "0".repeat(40)],
  ];
  const output = fc.string({ unit: fc.constantFrom(...tokens), maxLength: 40, size: "max" });
  const parsers = [parseStatus, parseFiles, parsePatch, parseMerges, parseTouches, parseCheckouts];
  const property = fc.property(output, (output) => {
    const results = [...parsers.map((parse) => parse(output)), parseRefs(output, ["o"])];
    assert.deepEqual(JSON.parse(JSON.stringify(results)), results);
  });
  await fc.assert(property, { seed: 5, numRuns: 3000 });
});
