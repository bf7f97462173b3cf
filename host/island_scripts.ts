// Bundles the islands for the browser, into few files, since a slow link pays for each request.

import { globSync } from "node:fs";
import { basename, extname } from "node:path";
import { deno } from "./deno.ts";

/** Source by path. */
export type Scripts = Map<string, string>;

const PIECES = "_build/tmp/pieces";
/** A piece of this many characters is worth a request of its own. */
const LARGE_PIECE = 50_000;

/** By URL path. They are in a folder named after the build, so they can be cached for good. */
export async function bundleIslands(islands: string[], buildId: string): Promise<Scripts> {
  const names = islands.map((file) => basename(file, extname(file)));
  const entries = names.map((name, index) => {
    const entry = `_build/tmp/${name}.ts`;
    const imports = `import Island from "../../${
      islands[index]
    }";\nimport { hydrateIsland } from "../../host/hydrate.ts";`;
    Deno.writeTextFileSync(entry, `${imports}\nhydrateIsland("${name}", Island);\n`);
    return entry;
  });
  groupPieces(await split(entries, PIECES));
  const scripts = await split(names.map((name) => `${PIECES}/${name}.js`), "_build/tmp/js");
  return new Map([...scripts].map(([file, source]) => [`/_js/${buildId}/${basename(file)}`, source]));
}

/**
 * The bundler makes a piece for each set of entries that share a module, which is some 40 for the dashboard alone. Once
 * an entry that imports one piece of a group imports all of it, a second pass joins each group into one file.
 */
function groupPieces(pieces: Scripts): void {
  const piecesOf = (island: string): Set<string> => new Set(withImports(`${PIECES}/${island}.js`, pieces).slice(1));
  const common = piecesOf("dashboard");
  const ownPieces = (island: string): Set<string> =>
    new Set(piecesOf(island).difference(common).values().filter((file) => pieces.get(file)!.length < LARGE_PIECE));
  const [session, worktree] = [ownPieces("session"), ownPieces("worktree")];
  // A group comes before those that it imports.
  const groups = [session.difference(worktree), worktree.difference(session), session.intersection(worktree)];

  for (const [file, source] of pieces) {
    if (/^(chunk-|login\.js)/.test(basename(file))) continue;
    const needed = new Set([...common, ...withImports(file, pieces).slice(1)]);
    for (const group of groups) {
      if (group.isDisjointFrom(needed)) continue;
      for (const piece of [...group].flatMap((each) => withImports(each, pieces))) needed.add(piece);
    }
    Deno.writeTextFileSync(file, [...needed].map((piece) => `import "./${basename(piece)}";`).join("") + source);
  }
}

async function split(entries: string[], folder: string): Promise<Scripts> {
  await deno("bundle", "--platform=browser", "--minify", "--code-splitting", `--outdir=${folder}`, ...entries);
  return new Map(globSync(`${folder}/*.js`).sort().map((file) => [file, Deno.readTextFileSync(file)]));
}

/** `url`, and whatever it imports statically, however indirectly. */
export function withImports(url: string, scripts: Scripts): string[] {
  const urls = new Set([url]);
  for (const each of urls) {
    const imports = scripts.get(each)?.matchAll(/(?:from|import)"\.\/([\w.-]+\.js)"/g) ?? [];
    for (const [, name = ""] of imports) urls.add(url.replace(basename(url), name));
  }
  return [...urls];
}
