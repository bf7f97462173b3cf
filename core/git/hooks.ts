// Finding the user's git hooks from a linked worktree, and running them.

import { isAbsolute, resolve } from "node:path";
import { isReachable } from "../platform/paths.ts";
import type { Git } from "./run.ts";

/**
 * Git looks for a relative `core.hooksPath` in each worktree, and runs no hook where it is missing. That is usual with
 * Husky, whose folder is ignored. The `git` that this returns then uses the main checkout's.
 */
export async function withHooks(git: Git, mainCheckout: string): Promise<{ git: Git; warning?: string }> {
  const path = await git.ask(["config", "--type=path", "core.hooksPath"]);
  if (!path || isAbsolute(path) || await isReachable(resolve(git.cwd, path))) return { git };
  const missing = `This worktree has no "${path}", the folder for git hooks that core.hooksPath names`;
  const advice = "Install them in the repository's setup";
  const fallback = resolve(mainCheckout, path);
  if (!await isReachable(fallback)) return { git, warning: `${missing}, so no hook ran. ${advice}` };
  const warning =
    `${missing}. Arboretum ran the main checkout's hooks, but commits made in a session run none. ${advice}`;
  return { git: git.configured("core.hooksPath", fallback), warning };
}

/** Running a hook takes a fork of the daemon, which a repository without that hook is spared. */
export async function hookRunner(git: Git): Promise<(name: string, ...args: string[]) => Promise<void>> {
  const [folder, inConfig] = await Promise.all([
    git.line(["rev-parse", "--git-path", "hooks"]),
    git.ask(["config", "--name-only", "--get-regexp", "^hook\\."]),
  ]);
  return async (name, ...args) => {
    if (!inConfig && !await isReachable(resolve(git.cwd, folder, name))) return;
    await git.with({ GIT_EDITOR: ":" }).run(["hook", "run", "--ignore-missing", name, ...args], { slow: true });
  };
}
