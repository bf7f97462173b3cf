// Seeded fuzzing of what reads plain text: git's output, socket tables, scripts' output, reviews and searches.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { decode, encode } from "../../../core/git/encoding.ts";
import { parseRemoteUrl } from "../../../core/git/forge.ts";
import { followLine, parsePatch } from "../../../core/git/patch.ts";
import { Git } from "../../../core/git/run.ts";
import { changedEntries, treeWith } from "../../../core/git/tree_entries.ts";
import { bestMatch } from "../../../core/history/text_index/passages.ts";
import { socketIn } from "../../../core/machines/locate.ts";
import { SshRefusal } from "../../../core/machines/ssh.ts";
import { parseSocketTable } from "../../../core/previews/system/linux.ts";
import { parseLsof } from "../../../core/previews/system/macos.ts";
import { readableOutput } from "../../../core/scripts/output.ts";
import { readFindings } from "../../../core/worktrees/review/findings.ts";
import { findTerms, fold, termsOf } from "../../../protocol/search.ts";
import { SEED, textOf } from "../../support/fuzz.ts";
import { openHistory } from "../../support/history.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

Deno.test("any bytes of git's come back as they were, through JSON", async () => {
  const byte = fc.constantFrom(0x61, 0x80, 0x8f, 0xa0, 0xbb, 0xbe, 0xbf, 0xc0, 0xc3, 0xe0, 0xed, 0xef, 0xf4, 0xff);
  const property = fc.property(fc.array(fc.oneof(byte.map((it) => [it]), fc.constant([0xf4, 0x8f, 0xbe]))), (parts) => {
    const text = decode(Buffer.from(parts.flat()));
    assert(text.isWellFormed());
    assert.deepEqual([...encode(JSON.parse(JSON.stringify(text)))], parts.flat());
  });
  await fc.assert(property, { seed: SEED, numRuns: 2000 });
});

Deno.test("entries with any names are found in the tree that they were put in", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox, "shop", { file: "x" });
  const git = new Git(repo.path, sandbox.env);
  const to = `100644 ${await git.line(["rev-parse", "HEAD:file"])}`;
  const name = textOf([":100644 100644 a b M", "\n", "\t", '"', " ", "木", "\u{10ffe9}"], 4).map((it) => `${it}_`);
  const property = fc.asyncProperty(fc.uniqueArray(name), async (paths) => {
    const tree = await treeWith(git, sandbox.root, repo.head, paths.map((path) => ({ path, to })));
    const changes = await changedEntries(git, repo.head, tree);
    assert.deepEqual(new Set(changes), new Set(paths.map((path) => ({ path, from: null, to }))));
  });
  await fc.assert(property, { seed: SEED, numRuns: 10 });
});

Deno.test("a line is followed to one with the same text, or is marked as changed and stays within the file", async () => {
  const file = fc.array(fc.constantFrom("a", "b", "c", "", "@@ -1 +1 @@", "\\", "+"), { minLength: 1, size: "medium" });
  const property = fc.property(file, file, (before, after) => {
    const [from, to] = [before, after].map((lines) => `${lines.join("\n")}\n`);
    const diff = parsePatch(createTwoFilesPatch("a", "a", from!, to!, "", "", { context: 1 }));
    before.forEach((text, index) => {
      const { line, changed } = followLine(diff, index + 1);
      assert(line >= 1 && line <= after.length && (changed || after[line - 1] === text), `line ${index + 1}`);
    });
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

Deno.test("each of git's spellings of a remote gives the same host and path", async () => {
  const word = fc.stringMatching(/^[a-z\d][\w-]{0,5}$/);
  const form = fc.constantFrom("git@H:P", "H:P", "H:/P", "ssh://git@H:22/P", "https://H/P", "https://me:pw@H/P");
  const property = fc.property(form, word, word, (form, owner, name) => {
    const url = parseRemoteUrl(form.replace("H", "github.com").replace(/P$/, `${owner}/${name}`));
    assert.deepEqual([url?.hostname, url?.pathname], ["github.com", `/${owner}/${name}`]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

Deno.test("a data directory is refused, or is one word of ssh's that it does not expand", async () => {
  const property = fc.property(textOf(["a", "/", ":", "[", "]", "%d", "$", "{", "\\", "\n", " ", "木"], 6), (name) => {
    try {
      assert.match(socketIn(`/${name}`), /^\[\/(?!.*\$\{)[^[\]%\\\n]+\]$/);
    } catch (error) {
      if (!(error instanceof SshRefusal)) throw error;
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

Deno.test("a listener is read from /proc and from lsof alike, and only if loopback reaches it", async () => {
  const ADDRESSES = [
    ["0100007F", "IPv4", "127.0.0.1", "127.0.0.1"],
    ["00000000", "IPv4", "*", "127.0.0.1"],
    ["0".repeat(32), "IPv6", "*", "::1"],
    [`${"0".repeat(24)}01000000`, "IPv6", "[::1]", "::1"],
    [`${"0".repeat(16)}FFFF00000100007F`, "IPv6", "[::ffff:127.0.0.1]", "127.0.0.1"],
    ["0500000A", "IPv4", "10.0.0.5", undefined],
    [`000080FE${"0".repeat(16)}01000000`, "IPv6", "[fe80::1]", undefined],
  ] as const;
  const sockets = fc.array(fc.tuple(fc.constantFrom(...ADDRESSES), fc.integer({ min: 1, max: 65_535 })));
  const property = fc.property(sockets, (sockets) => {
    const table = sockets.map(([[hex], port], at) =>
      `  ${at}: ${hex}:${port.toString(16).padStart(4, "0")} 0:0 0A 0:0 00:0 0  1000  0 ${at + 1} 1\n`
    );
    const lsof = sockets.map(([[, family, name], port], at) => `p7\nt${family}\nd${at}\nn${name}:${port}\n`);
    const expected = sockets.flatMap(([[, , , address], port]) => address ? [[address, port]] : []);
    for (const listeners of [parseSocketTable(table.join("")), parseLsof(lsof.join(""))]) {
      assert.deepEqual(listeners.map(({ address, port }) => [address, port]), expected);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 200 });
});

Deno.test("a script's output keeps its last line and its colours, and no other escape sequence", async () => {
  const pieces = [
    "a",
    " ",
    "\r",
    "\n",
    "\x1b[31m",
    "\x1b[38:5:1m",
    "\x1b[2K",
    "\x1b[3C",
    "\x1b[?25l",
    "\x1b]0;a title\x07",
  ];
  const property = fc.property(textOf([...pieces, "\x1b]8;;https://a.test\x1b\\", "\x1b(B", "\x1b7"]), (printed) => {
    const { output, styledOutput } = readableOutput(`${printed}\nend\r\n`);
    assert.match(output, /^[a \n]*\nend\n$/);
    assert.equal(output.replaceAll(" ", ""), styledOutput.replace(/.\[[\d:]+m| /g, ""));
    assert.equal(output.split("\n").length, printed.split("\n").length + 2);
  });
  await fc.assert(property, { seed: SEED, numRuns: 500 });
});

Deno.test("a finding is read whatever marks a model puts around it, and however long the lines beside it", async () => {
  const path = textOf(["a", "/", " ", ".", "1", "é"], 6).map((it) => `s${it}s`);
  const [bullet, mark] = [fc.constantFrom("", "- ", "  * ", "12. "), fc.constantFrom("", "`", "**")];
  const property = fc.property(path, bullet, mark, fc.constantFrom("\n", "\r\n"), (path, bullet, mark, end) => {
    const { findings, rest } = readFindings(`Found:${end}${bullet}${mark}${path}:7${mark}: See b:2: no${end}`, [path]);
    assert.deepEqual([findings, rest], [[{ path, line: 7, text: "See b:2: no" }], "Found:"]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 200 });

  const startedAt = performance.now();
  for (const unit of ["*", "`", " ", ":1"]) assert.deepEqual(readFindings(unit.repeat(300_000), ["a"]).findings, []);
  assert(performance.now() - startedAt < 20_000);
});

const WORDS = ["ab", "É", "ß", "e\u0301", "ﬁ", "木", "한", "🎉", "Σ", "İ", "1,250", "’", "\u200b", " ", " ", "-", "_"];
const SYNTAX = ['"', "*", "(", ":", "^", "%", "\\", "\0", " OR ", " NEAR", ","];

Deno.test("a text is found by its own words, each at a place that holds it", async () => {
  const property = fc.property(textOf([...WORDS, ...SYNTAX], 12), (text) => {
    const terms = termsOf(text);
    const found = findTerms(text, terms).toArray();
    assert.deepEqual(new Set(found.map(({ term }) => term)), new Set(terms));
    for (const { term, span } of found) assert(fold(text.slice(...span)).includes(term), term);
    assert(terms.length === 0 || bestMatch([{ entryId: "1", isTool: false, text }], terms)?.snippet.isWellFormed());
  });
  await fc.assert(property, { seed: SEED, numRuns: 1000 });
});

Deno.test("the index finds a reply by its own text, whatever SQLite would make of that", async () => {
  await using world = await openHistory();
  const replies = (await fc.sample(textOf([...WORDS, ...SYNTAX], 8), { seed: SEED, numRuns: 60 }))
    .filter((text) => termsOf(text).length > 0);
  const ids = replies.map((text) => world.write().prompt("Go").reply(text).id);
  const topic = { on: (listener: () => void) => world.context.topics.watch("history", listener) };
  await until("the index", topic, async () => !(await world.list("anything")).indexing);
  for (const [at, text] of replies.entries()) {
    const { items } = await world.list(text);
    assert(items.some(({ claudeSessionId }) => claudeSessionId === ids[at]), JSON.stringify(text));
  }
});
