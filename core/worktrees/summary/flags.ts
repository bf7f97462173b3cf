// What a changed file's name and lines suggest: tests that no longer run, files that run unasked, and secrets.

import type { DiffLine, FileChange } from "../../../protocol/changes.ts";
import type { Flag, FlagKind } from "../../../protocol/work_summary.ts";
import { countOf } from "../names.ts";
import { isSecretFile, looksSecret } from "./secrets.ts";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

const TEST_FILE = anyOf(
  /(^|\/)(tests?|specs?|__tests__|e2e)\//,
  /(^|[/._-])(test|spec)s?\.\w+$/,
  /(^|\/)test_[^/]+$/,
  /[a-z](Tests?|Spec)\.\w+$/,
);
const CI_FILE = anyOf(
  /^\.(github\/(workflows|actions)|(gitea|forgejo)\/workflows|circleci|buildkite|woodpecker|ci)\//,
  /(^|\/)(\.gitlab-ci|\.travis|\.drone|\.woodpecker|azure-pipelines|bitbucket-pipelines)\.ya?ml$/,
  /(^|\/)Jenkinsfile$/,
);
const HOOK_FILE = anyOf(
  /(^|\/)(\.husky|\.githooks|\.git-hooks|\.claude\/hooks|\.codex)\//,
  /(^|\/)(\.pre-commit-config|\.?lefthook)\.ya?ml$/,
  /(^|\/)(\.claude\/settings(\.local)?\.json|\.mcp\.json|\.arboretum\.jsonc|\.envrc)$/,
);

/** The line that starts a test. A skipped one counts, so that skipping is not also taken for deleting. */
const TEST_START = anyOf(
  /^\s*(Deno\.test|[xf]?it|x?test)(\.\w+)*(\s*\(|\s+["'])/,
  /^\s*(async )?def test_?|^func Test|^\s*#\[(\w+::)?test\b|^\s*@Test\b|^\s*\[(Fact|Theory|Test)\b/,
);
/** These mean a skipped test in any file. */
const SKIP = anyOf(
  /\b(it|test|describe|suite)\.(skip|skipIf|only|todo|fixme)\b|^\s*(xit|xtest|xdescribe)\b/,
  /\bpytest\.(mark\.)?(skip|xfail)|@unittest\.(skip|expectedFailure)|\.skipTest\(/,
  /\bt\.Skip(f|Now)?\(|^\s*#\[ignore\b|^\s*@(Disabled|Ignore)\b|\[(Fact|Theory)\(Skip\b/,
);
/** And these only among tests. */
const SKIP_IN_TEST_FILE = /\b(skip|ignore|only): *true\b|\b(test\.ignore|t\.skip|this\.skip)\(|^\s*(skip|fit)\b[ (]/;
const PROSE_FILE = /\.(md|mdx|rst|txt)$/;

export function flagsByName({ path, oldPath, status }: FileChange): Flag[] {
  const isNamed = (pattern: RegExp): boolean => pattern.test(path) || pattern.test(oldPath ?? "");
  const wasTest = TEST_FILE.test(oldPath ?? path);
  const applies: [FlagKind, boolean][] = [
    ["secret", status !== "deleted" && isSecretFile(path)],
    ["test_deleted", wasTest && (status === "deleted" || !TEST_FILE.test(path))],
    ["ci", isNamed(CI_FILE)],
    ["hook", isNamed(HOOK_FILE)],
  ];
  return applies.filter(([, does]) => does).map(([kind]) => ({ kind, path }));
}

export function flagsByLines(path: string, lines: DiffLine[]): Flag[] {
  const { added = [], removed = [] } = Object.groupBy(lines, ({ kind }) => kind);
  const flags: Flag[] = [];
  const secret = added.find(({ text }) => looksSecret(text));
  if (secret) flags.push({ kind: "secret", path, detail: `line ${secret.new}` });
  if (PROSE_FILE.test(path)) return flags;

  const isTestFile = TEST_FILE.test(path);
  const skips = ({ text }: DiffLine): boolean => SKIP.test(text) || (isTestFile && SKIP_IN_TEST_FILE.test(text));
  const skippedBefore = new Set(removed.filter(skips).map(({ text }) => text.trim()));
  const skip = added.find((line) => skips(line) && !skippedBefore.has(line.text.trim()));
  if (skip) flags.push({ kind: "test_skipped", path, detail: `line ${skip.new}` });

  const testsIn = (some: DiffLine[]): number => some.filter(({ text }) => TEST_START.test(text)).length;
  const lost = testsIn(removed) - testsIn(added);
  if (lost > 0) flags.push({ kind: "test_deleted", path, detail: `${countOf(lost, "test")} fewer` });
  return flags;
}
