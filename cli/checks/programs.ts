// The doctor's checks of the programs that Arboretum runs on and runs.

import { isOlder, OLDEST, TESTED_CLAUDE } from "../../core/platform/compare_versions.ts";
import { messageOf } from "../../core/platform/refusal.ts";
import { ask } from "../tools.ts";
import { fail, failWith, ok, type Verdict, warn } from "./finding.ts";

export function checkDeno(): Verdict {
  return checkVersion(Deno.version.deno, OLDEST.deno, "Run `deno upgrade`");
}

export function checkGit(path: string): Promise<Verdict> {
  const fix = `Install git ${OLDEST.git} or later with the system's package manager`;
  return ask("git", ["--version"], { env: { PATH: path } }).then(
    (said) => checkVersion(said, OLDEST.git, fix),
    failWith(fix),
  );
}

export function checkClaude(claudeBin: string, path: string): Promise<Verdict> {
  const install = "Install it with `npm install -g @anthropic-ai/claude-code`. " +
    "If it is installed, give the daemon its path with --claude-bin, or claudeBin in the config file";
  return ask(claudeBin, ["--version"], { env: { PATH: path } })
    .then(checkClaudeVersion, failWith(install));
}

/** Only pull requests need it. Whether it is signed in is left to `gh auth status`, which uses the network. */
export function checkGh(path: string): Promise<Verdict> {
  return ask("gh", ["--version"], { env: { PATH: path, GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false" } }).then(
    (said) => ok(said.match(/\d+\.\d+\.\d+/)?.[0] ?? "Installed"),
    (error: unknown) => ok(`${messageOf(error)}. Only pull requests need it: see https://cli.github.com`),
  );
}

function checkClaudeVersion(said: string): Verdict {
  const update = "Run `claude update`";
  const verdict = checkVersion(said, OLDEST.claude, update);
  if (verdict.status !== "ok") return verdict;
  const [version, { oldest, newest }] = [verdict.detail, TESTED_CLAUDE];
  const range = `the releases that Arboretum was tested with, ${oldest} to ${newest}`;
  if (isOlder(version, oldest)) return warn(`${version} is older than ${range}`, update);
  if (!isOlder(newest, version)) return verdict;
  const fix = `If a session's state or dialog looks wrong, update Arboretum, or run \`claude install ${newest}\``;
  return warn(`${version} is newer than ${range}`, fix);
}

function checkVersion(said: string, oldest: string, fix: string): Verdict {
  const version = said.match(/\d+\.\d+\.\d+/)?.[0];
  if (!version) return fail(`Expected a version number, and got "${said.slice(0, 80)}"`, fix);
  return isOlder(version, oldest) ? fail(`${version} is older than ${oldest}`, fix) : ok(version);
}
