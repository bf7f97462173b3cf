// The pure parts of the worktree area: names, the config file, forge links, and the layout of a diff.

import assert from "node:assert/strict";
import { colour, findAnchor, sideBySide } from "../../../components/worktree/changes/rows.ts";
import { highlight } from "../../../components/ui/text/highlight.ts";
import { parsePatch } from "../../../core/git/patch.ts";
import { pullRequestUrl } from "../../../core/git/forge.ts";
import { parseConfig } from "../../../core/repos/config.ts";
import { branchFromPrompt } from "../../../core/worktrees/names.ts";

Deno.test("a branch is named after the prompt's first telling words", () => {
  const names = {
    "Please fix the café's login page.": "fix-cafes-login-page",
    "--force ../../etc @{u}": "force-etc-u",
    "修复 登录": "修复-登录",
    "Internationalisation and localisation infrastructure rework": "internationalisation-localisation",
    "https://github.com/acme/shop/issues/42#top is back": "issues-42-back",
    "Follow https://example.com/docs/retry-policy/?lang=en here": "follow-retry-policy-here",
    "🙂 the": "task",
  };
  for (const [prompt, name] of Object.entries(names)) assert.equal(branchFromPrompt(prompt), name);
});

Deno.test("the config file takes comments, lists and trailing commas, and names the line of a mistake", async () => {
  const text = '/* ours */ {\r\n"setup": ["npm ci", "make"], // both\r\n"teardown": null,\r\n}';
  assert.deepEqual(await parseConfig(text), { setup: "npm ci\nmake", teardown: "" });
  assert.deepEqual(await parseConfig("// nothing yet\n"), { setup: "", teardown: "" });
  const mistakes = {
    '{\r\n"setup": "a"\r\n"teardown": "b"}': /line 3: comma expected/,
    '{\n"setup": ["a",\n5]}': /line 2: "setup" must be a command/,
    '{"setup": "a",\n"setup": "b"}': /line 2: "setup" is set twice/,
    "\n[]": /line 2: expected an object/,
    "{\0}\0": /UTF-8/,
  };
  for (const [text, message] of Object.entries(mistakes)) await assert.rejects(parseConfig(text), message);
});

Deno.test("a forge's link comes from any form of remote, and carries no password", () => {
  const github = "https://github.com/acme/shop/compare/main...a/b?expand=1";
  const request = "/-/merge_requests/new?merge_request%5Bsource_branch%5D=a%2Fb&merge_request%5Btarget_branch%5D=main";
  const links = {
    "https://me:secret@github.com/acme/shop.git/": github,
    "ssh://git@ssh.github.com:443/acme/shop": github,
    "git@github.com-work:acme/shop.git": github,
    "git@gitlab.com:acme/web/shop.git": `https://gitlab.com/acme/web/shop${request}`,
    "http://gitlab.example.org:8080/shop": `http://gitlab.example.org:8080/shop${request}`,
    "git@example.org:github.com/shop.git": null,
    "/srv/git/shop.git": null,
  };
  for (const [remote, link] of Object.entries(links)) assert.equal(pullRequestUrl(remote, "a/b", "main"), link, remote);
});

const LINES = parsePatch(["@@ -1,5 +1,4 @@", " /* a", "-b", "-c", "+B", " */", "-}", "+}", ""].join("\n"));

Deno.test("side by side, removed lines face the ones that replace them", () => {
  const rows = sideBySide(LINES).map((row) => row.map((line) => line?.text));
  assert.deepEqual(rows, [[""], ["/* a", "/* a"], ["b", "B"], ["c", undefined], ["*/", "*/"], ["}", "}"]]);
});

Deno.test("colour carries across lines, and a comment follows its line", () => {
  assert.deepEqual(colour(LINES, (code) => highlight(code, "js")).get(LINES[4]!), [{
    text: "B",
    colour: "text-code-comment",
  }]);
  const page = { items: LINES, blobs: { old: "a", new: "b" } };
  assert.deepEqual(findAnchor(page, { side: "new", line: 9, quote: "}" }), [LINES[7]]);
  assert.deepEqual(findAnchor(page, { side: "new", line: 2, quote: "b" }), []);
});
