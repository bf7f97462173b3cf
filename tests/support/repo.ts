// Real git repositories for tests, made in a sandbox.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Place {
  home: string;
  env: Record<string, string>;
}

/** By path. Null deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

/** A checkout: a repository's main one, or a linked worktree. */
export class TestRepo {
  constructor(readonly sandbox: Place, readonly path: string) {}

  /** `~/name`, with one commit. */
  static create(sandbox: Place, name = "shop", files: Files = { "README.md": "# Shop\n" }, branch = "main"): TestRepo {
    const repo = new TestRepo(sandbox, join(sandbox.home, name));
    mkdirSync(repo.path, { recursive: true });
    repo.git("init", "--quiet", `--initial-branch=${branch}`);
    repo.commit("First commit", files);
    return repo;
  }

  /** Another checkout in the same sandbox, such as a worktree that the daemon made. */
  at(path: string): TestRepo {
    return new TestRepo(this.sandbox, path);
  }

  /** Its output without the last newline. Throws if git fails. */
  git(...args: string[]): string {
    const { success, stdout, stderr } = new Deno.Command("git", {
      args,
      cwd: this.path,
      env: { ...this.sandbox.env, GIT_EDITOR: "true" },
      clearEnv: true,
    }).outputSync();
    const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    if (!success) throw new Error(`git ${args.join(" ")} failed:\n${err}${out}`);
    return out!.replace(/\n$/, "");
  }

  get head(): string {
    return this.git("rev-parse", "HEAD");
  }

  write(files: Files): this {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.path, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path);
      else writeFileSync(path, content);
    }
    return this;
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  /** Commits everything, and returns the commit's id. */
  commit(message: string, files: Files = {}): string {
    this.write(files).git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this.head;
  }

  /** A worktree made by hand, on a new branch. */
  worktree(branch: string, path = `${this.path}-${branch.replaceAll("/", "-")}`): TestRepo {
    this.git("worktree", "add", "--quiet", "-b", branch, path);
    return this.at(path);
  }

  /** Pushes to a new bare repository as `origin`, and returns a second clone of that. */
  publish(): TestRepo {
    const [origin, clone] = [`${this.path}-origin.git`, `${this.path}-elsewhere`];
    this.git("clone", "--quiet", "--bare", ".", origin);
    this.git("remote", "add", "origin", origin);
    this.git("push", "--quiet", "--set-upstream", "origin", "HEAD");
    this.git("clone", "--quiet", origin, clone);
    return this.at(clone);
  }

  /** Installs one of git's own hooks, such as `pre-commit`. */
  hook(name: string, script: string): void {
    const path = join(this.git("rev-parse", "--path-format=absolute", "--git-common-dir"), "hooks", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
}
