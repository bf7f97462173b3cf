// What is read from Claude's screen and files when it is configured unusually, or in trouble.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describeCall, prepareCall } from "../../../core/agents/claude/dialogs/tool_call.ts";
import { chatKeysOf } from "../../../core/agents/claude/key_bindings.ts";
import { parseDialog } from "../../../core/agents/claude/screen/parse.ts";
import { readRetry } from "../../../core/agents/claude/screen/trouble.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { captured, CAPTURES, gridOf } from "../../support/screens.ts";

Deno.test("a retry is read from every capture of one, and from no other", () => {
  for (const { file } of CAPTURES) {
    assert.equal(readRetry(captured(file))?.maxAttempts, /busy-retry/.test(file) ? 10 : undefined, file);
  }
  assert.deepEqual(readRetry(captured("busy-retry-429-45x30.txt")), {
    error: "Rate limited",
    attempt: 3,
    maxAttempts: 10,
  });
});

Deno.test("an unnumbered menu is a menu, whatever stands between its options and its hint", () => {
  const top = ["─".repeat(60), " Use this folder?", "", " ❯ No, exit", "   Yes, I trust it"];
  for (const notes of [["", " Read the security guide first."], [" Read the security guide first."]]) {
    const shown = parseDialog(gridOf([...top, ...notes, "", " Enter to confirm · Esc to cancel"], 60));
    assert.deepEqual(shown?.rows.map(({ label }) => label), ["No, exit", "Yes, I trust it"]);
    assert.equal(shown?.detail, "Read the security guide first.");
  }
});

Deno.test("a Write shows what it replaces, or says that it cannot", async () => {
  await using sandbox = new Sandbox();
  const write = async (name: string) => {
    const call = { name: "Write", input: { file_path: join(sandbox.home, name), content: "kept\nnew\n" } };
    await prepareCall(call);
    return describeCall(call);
  };
  Deno.writeTextFileSync(join(sandbox.home, "text"), "kept\nold\n");
  Deno.writeFileSync(join(sandbox.home, "binary"), new Uint8Array([1, 0, 255]));
  Deno.symlinkSync("text", join(sandbox.home, "link"));

  assert.equal((await write("absent")).title, "Write a file");
  assert.equal((await write("text")).title, "Overwrite a file");
  assert.match((await write("text")).detail, /^ kept\n-old\n\+new$/m);
  assert.match((await write("link")).description!, /link to text$/);
  assert.partialDeepStrictEqual(await write("binary"), {
    title: "Overwrite a file whose content cannot be shown",
    truncated: true,
  });
});

Deno.test("each action gets its usual key, the user's own, or none", () => {
  const keys = (bindings: object) => chatKeysOf(JSON.stringify({ bindings: [{ context: "Chat", bindings }] }));
  const usual = { submit: "\r", stash: "\x13", cancel: "\x1b" };
  for (const file of ["", "{", "[]", '{"bindings":[3,{"context":"Help","bindings":{"enter":null}}]}']) {
    assert.deepEqual(chatKeysOf(file), usual);
  }
  assert.deepEqual(keys({ "ctrl+j": "chat:submit" }), usual);
  assert.equal(keys({ Return: "chat:newline", f5: "chat:submit", "Option+Enter": "chat:submit" }).submit, "\x1b[13;3u");
  assert.equal(keys({ "ctrl+s": null, "ctrl+x s": "chat:stash" }).stash, "\x1b[120;5us");
  assert.deepEqual(keys({ enter: "chat:newline", "ctrl+s x": "chat:undo", esc: null }), {
    submit: undefined,
    stash: undefined,
    cancel: undefined,
  });
});
