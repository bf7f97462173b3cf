// Writes _build/: the list of routes, every asset of the pages, and the daemon, the shim and the indexer as one script each.

import { createHash } from "node:crypto";
import { existsSync, globSync, rmSync } from "node:fs";
import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync } from "node:zlib";
import { refuseWindows } from "../core/platform/windows.ts";
import { bundleDaemon } from "./daemon_script.ts";
import { deno } from "./deno.ts";
import { bundleIslands, withImports } from "./island_scripts.ts";
import type { Asset } from "./manifest.ts";

const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".webmanifest": "application/manifest+json",
  ".woff2": "font/woff2",
};

const SHIM_SOURCES = ["cli/shim.ts", "core/platform/refusal.ts", "{core/terminal/shim,protocol}/**/*.ts"];
const INDEXER_SOURCES = [
  ...["cli/indexer.ts", "core/platform/refusal.ts", "protocol/{conversation,search}.ts"],
  ...["core/{history,agents/claude/transcripts}/**/*.ts", "core/agents/claude/edit_diff.ts"],
];

const find = (pattern: string): string[] => globSync(pattern).sort();
const read = (file: string): string => Deno.readTextFileSync(file);
const nameOf = (file: string): string => basename(file, extname(file));

function hash(...contents: (string | Uint8Array)[]): string {
  return contents.reduce((sum, content) => sum.update(content), createHash("sha256")).digest("hex").slice(0, 12);
}

function asset(path: string, content: string | Uint8Array): [string, Asset] {
  const type = TYPES[extname(path)] ?? "application/octet-stream";
  return [path, { type, hash: hash(content), br: brotliCompressSync(content).toString("base64") }];
}

/** A script of static/, such as the service worker. It reads `constants` as `BUILD`. */
async function bundleScript(file: string, constants: object): Promise<[string, Asset]> {
  await deno("bundle", "--platform=browser", "--minify", "--format=iife", "--output=_build/tmp/script.js", file);
  return asset(`/${nameOf(file)}.js`, `const BUILD = ${JSON.stringify(constants)};\n${read("_build/tmp/script.js")}`);
}

async function minifyStyles(css: string): Promise<string> {
  await Deno.writeTextFile("_build/tmp/styles.css", css);
  await deno("bundle", "--minify", "--external=*.woff2", "--output=_build/tmp/small.css", "_build/tmp/styles.css");
  return read("_build/tmp/small.css");
}

function manifestSource(routes: string[], islands: { file: string; scripts: string[] }[]): string {
  const islandsOf = (route: string): string[] =>
    islands.filter(({ file }) => read(route).includes(`/${file}"`)).map(({ file, scripts }) =>
      `{ name: "${nameOf(file)}", load: () => import("../${file}"), scripts: ${JSON.stringify(scripts)} }`
    );
  return [
    `import type { Manifest } from "../host/manifest.ts";`,
    `import assets from "./assets.json" with { type: "json" };`,
    `export const manifest: Manifest = { assets, routes: {`,
    ...routes.map((file) =>
      `  "${file.slice("routes/".length)}": { load: () => import("../${file}"), islands: [${islandsOf(file)}] },`
    ),
    `} };\n`,
  ].join("\n");
}

async function buildPages(buildId: string): Promise<void> {
  const [{ compileStyles }, { writeIcons }] = await Promise.all([import("./styles.ts"), import("./icons.ts")]);
  const markup = find("{components,islands,routes,static}/**/*.{ts,tsx,html}").map(read);
  await writeIcons(markup);
  const islands = find("islands/*.tsx");
  const scripts = await bundleIslands(islands, buildId);
  const assets = [
    ...[...scripts].map(([path, source]) => asset(path, source)),
    asset("/styles.css", await minifyStyles(await compileStyles(read("static/styles.css"), markup))),
    ...find("static/**/*.{html,png,svg,txt,webmanifest,woff2}").map((file) =>
      asset(file.slice("static".length), Deno.readFileSync(file))
    ),
  ];
  const pageScripts = [...scripts.keys()].filter((url) => /^(dashboard|session|worktree)[._]/.test(basename(url)));
  const constants = { id: buildId, pageScripts: [...new Set(pageScripts.flatMap((url) => withImports(url, scripts)))] };
  for (const file of find("static/*.ts")) assets.push(await bundleScript(file, constants));

  const routes = find("routes/**/*.{ts,tsx}").filter((file) => !file.includes("/(_"));
  const entries = islands.map((file) => ({
    file,
    scripts: withImports(`/_js/${buildId}/${nameOf(file)}.js`, scripts),
  }));
  await Deno.writeTextFile("_build/assets.json", JSON.stringify(Object.fromEntries(assets)));
  await Deno.writeTextFile("_build/manifest.ts", manifestSource(routes, entries));
}

/**
 * Deno takes a third of a second to load the daemon's 800 modules one by one. As one file it also cannot meet a module
 * of another version, when the checkout is updated while it runs.
 */
async function bundleServer(): Promise<void> {
  // web-push is large, and is loaded at the first push.
  await bundleDaemon("cli/server.ts", "--sourcemap=external", "--external=web-push", "--output=_build/server.js");
  // The bundler's `require` serves only built-in modules, yet refuses the URL that a published package has.
  const script = read("_build/server.js").replace("createRequire(import.meta.url)", "createRequire(Deno.execPath())");
  await Deno.writeTextFile("_build/server.js", script);
  await Deno.writeTextFile("_build/server.ts", `// @ts-types="../cli/server.ts"\nexport * from "./server.js";\n`);
  // From here on, running the program needs no network.
  await deno("install", "--entrypoint", "main.ts");
}

/** One of cli/'s programs that the daemon starts, as a single script. `main` is the function that runs it. */
async function bundleProgram(name: string, main: string): Promise<void> {
  await Deno.writeTextFile("_build/tmp/main.ts", `import { ${main} } from "../../cli/${name}.ts";\nawait ${main}();\n`);
  await deno("bundle", "--minify", "--output=_build/tmp/main.js", "_build/tmp/main.ts");
  await Deno.writeTextFile(`_build/${name}.json`, JSON.stringify(read("_build/tmp/main.js")));
}

/** `build` is given a hash of its sources. With --if-stale, it is skipped while that stays the same. */
async function step(name: string, sources: string[], build: (id: string) => Promise<void>): Promise<void> {
  const files = ["deno.json", "deno.lock", "host/build.ts", ...sources.flatMap(find)];
  const id = hash(...files, ...files.map((file) => Deno.readFileSync(file)));
  const stamp = `_build/${name}.id`;
  if (Deno.args.includes("--if-stale") && existsSync(stamp) && read(stamp) === id) return;
  for (const leftover of [stamp, "_build/tmp"]) rmSync(leftover, { recursive: true, force: true });
  await Deno.mkdir("_build/tmp", { recursive: true });
  await build(id);
  await Deno.remove("_build/tmp", { recursive: true });
  await Deno.writeTextFile(stamp, id);
}

refuseWindows();
Deno.chdir(fileURLToPath(new URL("..", import.meta.url)));
await step("shim", SHIM_SOURCES, () => bundleProgram("shim", "runShim"));
await step("indexer", INDEXER_SOURCES, () => bundleProgram("indexer", "runIndexer"));
await step("pages", ["{components,islands,routes,protocol,host,static}/**/*.*"], buildPages);
await step("server", ["{cli,core}/**/*.ts", "_build/pages.id"], bundleServer);
