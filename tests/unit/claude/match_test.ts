// A dialog on screen is explained by a tool call only when it can be no other.

import assert from "node:assert/strict";
import { matchCall } from "../../../core/agents/claude/dialogs/match.ts";
import { describeCall, type ToolCall } from "../../../core/agents/claude/dialogs/tool_call.ts";
import { optionsOf } from "../../../core/agents/claude/hooks/decision.ts";
import { SessionObserver } from "../../../core/agents/claude/session_observer.ts";
import { parseDialog } from "../../../core/agents/claude/screen/parse.ts";
import { captured, gridOf } from "../../support/screens.ts";

const call = (name: string, input: ToolCall["input"]): ToolCall => ({ id: crypto.randomUUID(), name, input });
const bash = (command: string) => call("Bash", { command, description: "Create the build marker" });
const match = (file: string, ...pending: ToolCall[]) => matchCall(parseDialog(captured(file))!, pending);

Deno.test("a command that is shown whole must be equal", () => {
  const shown = bash("touch built.txt");
  const others = [
    bash("rm -rf ~; touch built.txt"),
    bash("touch built.txt; rm x"),
    call("Read", { file_path: "/built.txt" }),
  ];
  for (const file of ["bash-45x30.txt", "bash.v175-80x24.txt", "bash.inline-80x24.txt"]) {
    assert.equal(match(file, ...others, shown), shown, file);
    assert.equal(match(file, ...others), undefined, file);
  }
});

Deno.test("a command that is cut is completed, unless two end alike", () => {
  const report = Array.from({ length: 60 }, (_, n) => `${n + 1}. line of the report`).join("\n");
  const [mild, wild] = ["cat > built.txt", "sudo sh"].map((start) => bash(`${start} <<'END'\n${report}\nEND`));
  for (const file of ["bash-multiline-80x24.txt", "bash-multiline.v175-45x30.txt"]) {
    assert.equal(match(file, bash("ls"), mild!), mild, file);
    assert.equal(match(file, mild!, wild!), undefined, file);
  }
});

Deno.test("an edit is told from another in the same file", () => {
  const edit = (new_string: string) =>
    call("Edit", { file_path: "/shop/src/cart.js", old_string: "items.length", new_string });
  const shown = edit("items.reduce((a, b) => a + b.price, 0)");
  assert.equal(match("edit-45x30.txt", edit("items.size"), shown), shown);
});

Deno.test("a call that is not understood shows every field, and a huge edit is still a whole diff", () => {
  assert.equal(describeCall(call("Bash", { command: ["rm", "x"] })).detail, 'command: [\n  "rm",\n  "x"\n]');
  const [old_string, new_string] = ["a", "b"].map((mark) =>
    Array.from({ length: 5000 }, (_, n) => mark + n).join("\n")
  );
  const { detail } = describeCall(call("Edit", { file_path: "/x", old_string, new_string }));
  assert.match(detail, /@@ -1,5000 \+1,5000 @@\n-a0\n[^]*\n\+b4999\n$/);
});

Deno.test("always allow names each grant, and is not offered for one that it cannot name", () => {
  const labels = (...suggestions: unknown[]) =>
    optionsOf({ id: "", openedAt: 0, call: bash("npm test"), suggestions }).map(({ label }) => label);
  const rule = {
    type: "addRules",
    behavior: "allow",
    destination: "localSettings",
    rules: [{ toolName: "Bash", ruleContent: "npm test *" }],
  };
  assert.deepEqual(labels(rule, { type: "setMode", mode: "acceptEdits", destination: "session" }), [
    "Allow once",
    "Always allow Bash(npm test *) in every worktree of this project, and all file edits for this session",
    "Deny",
  ]);
  assert.deepEqual(labels({ type: "somethingNew" }), ["Allow once", "Deny"]);
});

Deno.test("a file is told from its namesake in another folder", () => {
  const write = (file_path: string) => call("Write", { file_path, content: "export const answer = 42;\n" });
  const shown = write("/shop/src/new.js");
  assert.equal(match("write-45x30.txt", write("/shop/lib/new.js"), write("/shop/old-src/new.js"), shown), shown);

  const { lines, cols } = captured("write-45x30.txt");
  for (const path of [[" │ src/ne", " │ w.js"], [" …rc/new.js"], [" ../src/new.js"]]) {
    const grid = gridOf(lines.flatMap((line) => line.trim() === "src/new.js" ? path : line), cols);
    assert.equal(matchCall(parseDialog(grid)!, [write("/shop/lib/new.js"), shown]), shown, path.join());
  }
});

Deno.test("of equal commands, the next dialog is about the next one, though the transcript has yet to say so", async () => {
  const pending = [bash("touch built.txt"), bash("touch built.txt")];
  let statusUpdatedAt = 0;
  const observer = new SessionObserver({
    terminal: { screen: () => ({ ...captured("bash-80x24.txt"), inputs: 0 }) },
    transcripts: { pendingCalls: () => pending },
    entry: () => ({ status: "waiting", statusUpdatedAt }),
    knownCall: () => undefined,
  });
  for (const call of pending) {
    statusUpdatedAt++;
    assert.equal((await observer.observe()).reading?.call, call);
  }
});
