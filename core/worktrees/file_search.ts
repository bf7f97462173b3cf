// Finds files by a part of their path, for a prompt to name.

import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Git } from "../git/run.ts";
import { cleanFolder } from "./folder.ts";

const MAX_MATCHES = 20;
/** Each key that is typed asks again, and a large repository takes git a while to list. */
const FRESH_MS = 5000;

export class FileSearch {
  readonly #lists = new Map<string, Promise<string[] | undefined>>();

  /** Among the files that git does not ignore. Outside a repository, among those of the folder that `query` names. */
  async onDisk(git: Git, query: string): Promise<string[]> {
    const paths = await this.#list(git, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    if (paths) return bestMatches(paths, query);
    const folder = query.slice(0, query.lastIndexOf("/") + 1);
    const names = await readdir(join(git.cwd, folder)).catch(() => []);
    return bestMatches(names.map((name) => folder + name), query);
  }

  /** Among the files that a task would start with. A base or a folder that does not exist has none. */
  async inBranch(git: Git, { base, folder }: { base: string; folder?: string }, query: string): Promise<string[]> {
    const tree = `${base}:${cleanFolder(folder) ?? ""}`;
    const args = ["ls-tree", "-r", "-z", "--name-only", "--end-of-options", tree];
    return bestMatches(await this.#list(git, args) ?? [], query);
  }

  #list(git: Git, args: string[]): Promise<string[] | undefined> {
    const key = JSON.stringify([git.cwd, args]);
    return this.#lists.getOrInsertComputed(
      key,
      () =>
        git.run(args).then((output) => [...new Set(output.split("\0"))], () => undefined)
          .finally(() => Deno.unrefTimer(setTimeout(() => this.#lists.delete(key), FRESH_MS))),
    );
  }
}

/** First those whose name starts with `query`, then those whose name has it, and then the rest. Shorter paths first. */
function bestMatches(paths: string[], query: string): string[] {
  const wanted = query.toLowerCase();
  const rank = (path: string): number => {
    const at = basename(path).toLowerCase().indexOf(wanted);
    return at === 0 ? 0 : at > 0 ? 1 : 2;
  };
  // A prompt cannot name a path with a quote or a control character in it.
  return paths.filter((path) => path && path.toLowerCase().includes(wanted) && !/["\p{Cc}]/u.test(path))
    .map((path) => ({ path, rank: rank(path) }))
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .slice(0, MAX_MATCHES).map(({ path }) => path);
}
