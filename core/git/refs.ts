// Branches, local and remote.

import { Refusal } from "../platform/refusal.ts";
import type { Git } from "./run.ts";

export interface Ref {
  /** `main`, or `origin/main`. */
  name: string;
  /** The name without its remote. */
  branch: string;
  remote: string | null;
  commit: string;
  /** The remote branch that a local one tracks. */
  upstream: string | null;
  /** The remote that the user's settings name for pushing a local one. */
  pushRemote: string | null;
}

export class Refs {
  /** @param all The most recently committed first. */
  constructor(readonly all: Ref[] = [], readonly remotes: string[] = []) {}

  static async read(git: Git, remotes: string[]): Promise<Refs> {
    const format = "--format=%(refname) %(objectname) %(upstream) %(push:remotename) %(symref)";
    const output = await git.run(["for-each-ref", "--sort=-committerdate", format, "refs/heads", "refs/remotes"]);
    return new Refs(parseRefs(output, remotes), remotes);
  }

  local(name: string | null): Ref | undefined {
    return this.all.find((ref) => ref.name === name && ref.remote === null);
  }

  remote(name: string | null): Ref | undefined {
    return this.all.find((ref) => ref.name === name && ref.remote !== null);
  }

  find(name: string): Ref | undefined {
    return this.local(name) ?? this.remote(name);
  }

  /** The same branch on the other side: the local one of a remote branch, or what a local one tracks. */
  counterpart(ref: Ref): Ref | undefined {
    return ref.remote ? this.local(ref.branch) : this.remote(ref.upstream ?? `${this.defaultRemote}/${ref.name}`);
  }

  /** Where Push sends a local branch. */
  pushRemoteOf(branch: string | null): string | null {
    const local = this.local(branch);
    return local ? local.pushRemote ?? this.defaultRemote : null;
  }

  /** The remote branch that Push moves, if it exists yet. */
  pushed(branch: string | null): Ref | undefined {
    return this.remote(`${this.pushRemoteOf(branch)}/${branch}`);
  }

  get defaultRemote(): string | null {
    return this.remotes.includes("origin") ? "origin" : this.remotes[0] ?? null;
  }
}

export function parseRefs(output: string, remotes: string[]): Ref[] {
  return output.split("\n").flatMap((line) => {
    const [, kind, name, commit, tracked = "", pushesTo] =
      /^refs\/(heads|remotes)\/([^ ]+) (\w+) ([^ ]*) (.*) $/.exec(line) ?? [];
    if (!name || !commit) return [];
    // A remote's own name may hold a slash.
    const remote = kind === "heads" ? null : remotes.find((it) => name.startsWith(`${it}/`)) ?? name.split("/")[0]!;
    const branch = remote === null ? name : name.slice(remote.length + 1);
    const upstream = /^refs\/remotes\/(.+)/.exec(tracked)?.[1] ?? null;
    return [{ name, branch, remote, commit, upstream, pushRemote: remotes.find((it) => it === pushesTo) ?? null }];
  });
}

export async function listRemotes(git: Git): Promise<string[]> {
  return (await git.run(["remote"])).split("\n").filter(Boolean);
}

/** The commit that a tag, an id or any other revision names. */
export function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  if (revision.includes("\0")) return Promise.resolve(undefined);
  return git.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}

export async function checkBranchName(git: Git, name: string): Promise<void> {
  const refuse = (reason: string): never => {
    throw new Refusal("invalid", `"${name}" is not a valid branch name: ${reason}`, "invalid_branch");
  };
  if (name.startsWith("-")) refuse("it cannot start with a dash");
  if (/\s/.test(name)) refuse(`it cannot contain spaces. Try "${name.replace(/\s+/g, "-")}"`);
  if (/^(HEAD|@|refs\/.*)$/.test(name)) refuse("that name is reserved by git");
  if (new TextEncoder().encode(name).length > 200) refuse("it is longer than 200 bytes");
  if (name.includes("\0") || await git.ask(["check-ref-format", `refs/heads/${name}`]) === undefined) {
    refuse('it cannot contain "..", "@{", ~ ^ : ? * [ or \\, nor end with "/", "." or ".lock"');
  }
}

/** The branch that keeps `name` from being created: itself, or one that is a folder of it or lies in it. */
export function clashingBranch(refs: Refs, name: string): Ref | undefined {
  return refs.all.find((ref) =>
    ref.remote === null && (`${ref.name}/`.startsWith(`${name}/`) || name.startsWith(`${ref.name}/`))
  );
}
