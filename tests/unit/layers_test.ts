import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** What each folder may import, besides itself and npm. */
const ALLOWED: Record<string, string[]> = {
  protocol: [],
  core: ["protocol/", "deno.json", "_build/shim.json", "_build/indexer.json"],
  components: ["protocol/"],
  islands: ["protocol/", "components/"],
  static: ["protocol/", "components/"],
  routes: ["protocol/", "core/", "components/", "islands/", "host/define.ts"],
  host: ["protocol/", "core/", "deno.json"],
  cli: ["protocol/", "core/", "host/", "_build/", "deno.json"],
};

function importsOf(file: string): string[] {
  const source = Deno.readTextFileSync(join(root, file));
  return [...source.matchAll(/(?:^import |^(?:import|export|\})[^"\n]* from |import\()"([^"$]+)"/gm)].map((m) => m[1]!);
}

for (const [layer, allowed] of Object.entries(ALLOWED)) {
  Deno.test(`${layer}/ imports only ${allowed.join(", ") || "itself"}`, () => {
    const imports = globSync(`${layer}/**/*.{ts,tsx}`, { cwd: root }).flatMap((file) =>
      importsOf(file).map((specifier) => ({ file, specifier }))
    );
    assert(layer === "static" || imports.length > 0);
    const wrong = imports.filter(({ file, specifier }) =>
      specifier.startsWith(".")
        ? ![`${layer}/`, ...allowed].some((prefix) => join(dirname(file), specifier).startsWith(prefix))
        : /^(jsr|https?):/.test(specifier)
    );
    assert.deepEqual(wrong, []);
  });
}

Deno.test("core/ knows no transport", () => {
  const files = globSync("core/**/*.{ts,tsx}", { cwd: root });
  const uses = /(: |new )WebSocket\b|\breq(uest)?\.(headers|json)|new Response\b|Deno\.(serve|upgradeWebSocket)/;
  assert.deepEqual(
    files.filter((file) => file.endsWith("x") || uses.test(Deno.readTextFileSync(join(root, file)))),
    [],
  );
});

const SOURCES = globSync("{cli,components,core,host,islands,protocol,routes,static}/**/*.{ts,tsx}", { cwd: root });

/** Each file with the files of ours that it imports, types included. */
const GRAPH = new Map(
  SOURCES.map((
    file,
  ) => [file, importsOf(file).filter((it) => it.startsWith(".")).map((it) => join(dirname(file), it))]),
);

/** The folders of `core`, lowest first. Each may import those before it. */
const CORE_LAYERS = [
  "platform",
  "base",
  "auth",
  "git",
  "history",
  "terminal",
  "repos",
  "scripts",
  "agents",
  "usage",
  "sessions",
  "worktrees",
  "checks",
  "previews",
  "forge",
  "landing",
  "backlog",
  "attention",
  "machines",
  "live",
  "daemon",
];

function coreLayerOf(file: string): number {
  const [, name = "", inside] = file.split("/");
  return CORE_LAYERS.indexOf(inside ? name : name === "daemon.ts" ? "daemon" : "base");
}

/** As "file → imported", for the imports within `core` that `test` picks. */
function coreImports(test: (file: string, imported: string) => boolean): string[] {
  return [...GRAPH].flatMap(([file, all]) =>
    all.filter((to) => file.startsWith("core/") && to.startsWith("core/") && test(file, to)).map((to) =>
      `${file} → ${to}`
    )
  );
}

/** One path for each import that closes a cycle. */
function cyclesIn(graph: Map<string, string[]>): string[] {
  const [done, cycles] = [new Set<string>(), [] as string[]];
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) return cycles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    if (done.has(file)) return;
    for (const next of graph.get(file) ?? []) visit(next, [...path, file]);
    done.add(file);
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

Deno.test("each folder of core/ imports only the ones below it", () => {
  assert.deepEqual(SOURCES.filter((file) => file.startsWith("core/") && coreLayerOf(file) < 0), []);
  assert.deepEqual(coreImports((file, imported) => coreLayerOf(imported) > coreLayerOf(file)), []);
});

Deno.test("in core/, only the daemon's wiring names an agent", () => {
  const agentOf = (file: string) => file.match(/^core\/agents\/(?!screen\/)(\w+)\//)?.[1];
  const crossings = coreImports((file, imported) => !!agentOf(imported) && agentOf(imported) !== agentOf(file));
  assert.deepEqual(crossings, ["claude", "codex"].map((it) => `core/daemon.ts → core/agents/${it}/adapter.ts`));
});

Deno.test("no files import each other in a cycle", () => {
  assert.deepEqual(cyclesIn(new Map([["a", ["b"]], ["b", ["a"]]])), ["a → b → a"]);
  assert.deepEqual(cyclesIn(GRAPH), []);
});

Deno.test("only the typed client knows the API's paths", () => {
  const byHand = /\bAPI_PREFIX\b|\/api\/v1/;
  const pages = SOURCES.filter((file) => /^(components\/(?!client\/)|islands\/)/.test(file));
  assert.deepEqual(pages.filter((file) => byHand.test(Deno.readTextFileSync(join(root, file)))), []);
});
