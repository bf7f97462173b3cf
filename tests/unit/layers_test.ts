import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** What each folder may import, besides itself and npm. */
const ALLOWED: Record<string, string[]> = {
  protocol: [],
  core: ["protocol/", "deno.json", "_build/shim.json"],
  components: ["protocol/"],
  islands: ["protocol/", "components/"],
  static: ["protocol/", "components/"],
  routes: ["protocol/", "core/", "components/", "islands/", "host/define.ts"],
  host: ["protocol/", "core/"],
  cli: ["protocol/", "core/", "host/", "_build/", "deno.json"],
};

function importsOf(file: string): string[] {
  const source = Deno.readTextFileSync(join(root, file));
  return [...source.matchAll(/(?:^import |^(?:import|export|\})[^"\n]* from |import\()"([^"]+)"/gm)].map((m) => m[1]!);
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
