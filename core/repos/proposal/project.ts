// A repository's files as a new worktree would get them, and what one toolchain makes of them.

import type { ParseError } from "jsonc-parser";
import { type Git, records } from "../../git/run.ts";
import { parseLeniently } from "../../platform/jsonc.ts";

/** Far more than any manifest or Makefile that a person wrote. */
const MAX_BYTES = 4 * 1024 * 1024;

/** Each is made of fixed words, so nothing that a file says ends up in a command. */
export interface Commands {
  setup?: string;
  check?: string[];
  run?: string;
}

export class Project {
  readonly notes: string[] = [];
  readonly #git: Git;
  readonly #commit: string;
  readonly #names: Set<string>;

  private constructor(
    git: Git,
    commit: string,
    names: string[],
    readonly isInstalled: (program: string) => Promise<boolean>,
  ) {
    [this.#git, this.#commit, this.#names] = [git, commit, new Set(names)];
  }

  static async at(git: Git, commit: string, isInstalled: Project["isInstalled"]): Promise<Project> {
    return new Project(git, commit, records(await git.run(["ls-tree", "-z", "--name-only", commit])), isInstalled);
  }

  /** The first of these that is at the top of the repository. */
  find(...names: string[]): string | undefined {
    return names.find((name) => this.#names.has(name));
  }

  /** Looks through every folder. */
  async hasPath(pattern: RegExp): Promise<boolean> {
    const paths = await this.#git.run(["ls-tree", "-r", "-z", "--name-only", this.#commit], { maxBytes: MAX_BYTES });
    return records(paths).some((path) => pattern.test(path));
  }

  /** Blank if there is no such file. */
  async text(name: string | undefined): Promise<string> {
    if (!name) return "";
    const args = ["cat-file", "blob", `${this.#commit}:${name}`];
    const text = (await this.#git.attempt(args, { maxBytes: MAX_BYTES })).stdout.replace(/^\ufeff/, "");
    if (!text.includes("\0")) return text;
    this.notes.push(`${name} was left out, because it is not saved as UTF-8.`);
    return "";
  }

  /** Undefined, with a note, if it is not a JSON object. */
  async json(name: string): Promise<Record<string, unknown> | undefined> {
    const noted = this.notes.length;
    const text = await this.text(name);
    const errors: ParseError[] = [];
    const value = parseLeniently(text, errors);
    if (errors.length === 0 && isObject(value)) return value;
    const line = text.slice(0, errors[0]?.offset ?? 0).split(/\r\n?|\n/).length;
    if (this.notes.length === noted) this.notes.push(`${name} was left out, because line ${line} is not valid JSON.`);
  }

  async noteIfMissing(program: string): Promise<void> {
    if (!await this.isInstalled(program)) this.notes.push(`\`${program}\` was not found on the daemon's PATH.`);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
