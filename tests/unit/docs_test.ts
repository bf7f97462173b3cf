import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import config from "../../deno.json" with { type: "json" };
import { API_PREFIX } from "../../protocol/rest.ts";
import { ROUTES } from "../support/routes.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (file: string) => Deno.readTextFileSync(join(root, file));
const DOCS = globSync(["*.md", "docs/*.md", "spikes/**/*.md"], { cwd: root });

Deno.test("docs/api.md has a row for every route, and for no other", () => {
  const documented = [...read("docs/api.md").matchAll(/^\| `([A-Z]+ \/[^`?[]*)/gm)].map(([, route]) => route);
  const served = ROUTES.filter(({ pattern }) => pattern.startsWith(API_PREFIX))
    .map(({ method, pattern }) => `${method} ${pattern.slice(API_PREFIX.length)}`);
  assert.deepEqual(documented.sort(), served.sort());
});

Deno.test("the docs name only files and tasks that exist", () => {
  const missing = DOCS.flatMap((doc) => {
    const named = (pattern: RegExp) => [...read(doc).matchAll(pattern)].map(([, name]) => name!);
    const links = named(/(?:\]\(|src=")(?!https?:)([^)#"]+)/g).map((link) => join(dirname(doc), link));
    const sources = named(
      /`((?:cli|components|core|host|islands|protocol|routes|scripts|spikes|tests)\/[\w./[\]()-]*)`/g,
    );
    return [
      ...[...links, ...sources].filter((path) => !existsSync(join(root, path))),
      ...named(/deno(?:@[\d.]+)? task ([\w:-]+)/g).filter((task) => !(task in config.tasks)),
    ].map((name) => `${doc}: ${name}`);
  });
  assert(DOCS.length > 5);
  assert.deepEqual(missing, []);
});
