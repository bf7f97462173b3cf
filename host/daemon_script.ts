// Bundles the daemon, for the build and for the packed file.

import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import config from "../deno.json" with { type: "json" };
import { deno } from "./deno.ts";

/** Resolves with the script, unless `flags` name an output. */
export async function bundleDaemon(entry: string, ...flags: string[]): Promise<string> {
  using folder = mkdtempDisposableSync(join(tmpdir(), "arboretum-bundle-"));
  const [map, empty] = [join(folder.path, "imports.json"), join(folder.path, "empty.js")];
  const imports = importsWith({
    // Bundling a bundle makes a script that takes 40 ms and 20 MiB more to start.
    "./_build/server.ts": "./cli/server.ts",
    // Half a megabyte of xterm.js, which only a browser runs.
    "./components/session/terminal/view.ts": empty,
  });
  await Deno.writeTextFile(empty, "export {};");
  await Deno.writeTextFile(map, JSON.stringify({ imports }));
  return await deno("bundle", "--minify", `--import-map=${map}`, ...flags, entry);
}

/** The imports of deno.json and `replaced`, for an import map in another folder. */
function importsWith(replaced: Record<string, string>): Record<string, string> {
  const absolute = (name: string): string => /^\.?\//.test(name) ? pathToFileURL(resolve(name)).href : name;
  return Object.fromEntries(
    Object.entries({ ...config.imports, ...replaced }).flatMap(([name, target]) => [
      [absolute(name), absolute(target)],
      // In deno.json a package's subpaths come with it. In a plain import map they do not.
      ...target.startsWith("npm:") ? [[`${name}/`, `${target.replace("npm:", "npm:/")}/`]] : [],
    ]),
  );
}
