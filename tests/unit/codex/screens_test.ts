// Captures of the real Codex, from spikes/s8-codex.

import assert from "node:assert/strict";
import { contentOf } from "../../../core/agents/codex/dialogs/content.ts";
import { DialogTracker, menuOn } from "../../../core/agents/codex/dialogs/tracker.ts";
import { PromptSender } from "../../../core/agents/codex/prompt_sender.ts";
import { draftOn } from "../../../core/agents/codex/screen/input_box.ts";
import type { Screen } from "../../../core/terminal/shim/protocol.ts";

function capture(name: string): Screen {
  return JSON.parse(Deno.readTextFileSync(new URL(`../../fixtures/codex/${name}.json`, import.meta.url)));
}

const DRAFTS = {
  ...{ idle: "", finished: "", denied: "", error: "", working: "", resuming: "", draft: "one\ntwo" },
  "resuming-draft": "Fix the cart.\n\nThen run the tests.",
};
const DIALOGS = {
  "trust": "choice, Trust this folder?: allow_always deny",
  "hook": "choice, Hooks need review: other other other",
  "model-menu": `choice, Select Model and Effort:${" other".repeat(8)}`,
  "command": "permission, Run a command: allow allow_always deny",
  "script": "permission, Run a command: allow allow_always deny",
  "long-command": "permission, Run a command: allow allow_always deny",
  "edit": "permission, Edit a file: allow allow_always deny",
  "script-edit": "permission, Edit a file: allow allow_always deny",
  "signed-out": `unknown, Codex is signed out:${" other".repeat(9)}`,
};

Deno.test("the input box is never taken for a dialog, nor a dialog for the box, wherever the cursor was left", () => {
  for (const [name, draft] of Object.entries(DRAFTS)) {
    assert.deepEqual([name, draftOn(capture(name)), menuOn(capture(name))], [name, draft, undefined]);
  }
  for (const [name, expected] of Object.entries(DIALOGS)) {
    const screen = capture(name);
    const { kind, title, options } = contentOf(menuOn(screen)!, []);
    assert.equal(`${kind}, ${title}: ${options.map(({ intent }) => intent).join(" ")}`, expected);
    for (const row of screen.lines.keys()) {
      assert.equal(draftOn({ ...screen, cursor: { row, col: 4 } }), undefined, name);
    }
  }
});

Deno.test("nothing is typed into the box that Codex shows while it starts", async () => {
  const sender = new PromptSender({ screen: () => Promise.resolve(capture("resuming")) } as never);
  const result = await sender.send({ id: "one", text: "Go", imagePaths: [] }, () => assert.fail("It began to type"));
  assert.match(!result.sent && result.obstacle || "", /still starting/);
});

Deno.test("a command that the screen cuts short is whole only if one pending call can be it", () => {
  const menu = menuOn(capture("long-command"))!;
  const command = Array.from({ length: 60 }, (_, n) => `echo ${n}`).join("\n");
  assert.equal(contentOf(menu, [{ command: "ls" }, { command }]).detail, command);
  for (const pending of [[], [{ command }, { command: `${command}; rm x` }], [{ command }, {}]]) {
    assert.equal(contentOf(menu, pending).truncated, true);
  }
});

Deno.test("a command cannot hide its start behind lines that read like a request", () => {
  const screen = capture("command");
  const forged = ["  $ rm -r src", "  Would you like to run the following command?", "", "  $ ls", "  › 1. Yes"];
  const lines = screen.lines.flatMap((line) => line.includes("$ touch") ? forged : line);
  assert.match(contentOf(menuOn({ ...screen, lines })!, []).detail, /^rm -r src\n/);
});

Deno.test("a dialog keeps its id through a key or a step of the turn, and gets a new one after both", () => {
  const screen = capture("command");
  const idsAfter = (...changes: [inputs: number, steps: number][]): number => {
    const tracker = new DialogTracker("session");
    const seen = changes.map(([inputs, steps]) => ({
      screen: { ...screen, inputs },
      menu: menuOn(screen),
      pending: [],
      steps,
    }));
    return new Set(seen.map((it) => tracker.update(it)?.id)).size;
  };
  assert.deepEqual([idsAfter([1, 1], [2, 1]), idsAfter([1, 1], [1, 2], [2, 2]), idsAfter([1, 1], [2, 2])], [1, 1, 2]);
});

Deno.test("an edit is matched with its patch, though its path starts on a line of its own", () => {
  const menu = menuOn(capture("edit"))!;
  const text = menu.text.replace(/Destination:\s[^]*/, "Destination:\n/home/user/shop/\nnew.js");
  const patch = "*** Begin Patch\n*** Add File: new.js\n+one\n*** End Patch\n";
  const { format, description } = contentOf({ ...menu, text }, [{ patch }]);
  assert.deepEqual([format, description], ["diff", "/home/user/shop/new.js"]);
  assert.equal(contentOf({ ...menu, text }, [{ patch: patch.replace("new.js", "other.js") }]).format, "screen");
});

Deno.test("the end of a reply is no part of the menu below it", () => {
  const screen = capture("model-menu");
  const lines = screen.lines.flatMap((line) => line.startsWith("■") ? ["• Done.", "", "  Worked for 1s"] : line);
  assert.equal(contentOf(menuOn({ ...screen, lines })!, []).title, "Select Model and Effort");
});
