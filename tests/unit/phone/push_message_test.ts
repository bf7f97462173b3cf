// The words and buttons of a notification.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { attentionItems } from "../../../core/attention/items.ts";
import { messageAbout } from "../../../core/attention/push/message.ts";
import type { Dialog } from "../../../protocol/dialogs.ts";
import { permission, sessionWith } from "../../support/push_rig.ts";

function messageFor(dialog: Dialog, place = "shop / fix-cart") {
  const session = sessionWith("0123456789abcdef0123456789abcdef", { dialog });
  const reader = { origin: `https://${"n".repeat(253)}:65535`, details: true, waiting: 100 };
  return messageAbout({ session, item: attentionItems([session], [], Date.now)[0]!, place }, reader);
}

const buttons = (dialog: Dialog) =>
  messageFor(dialog).notification.actions.map((each) => `${each.title}=${each.action}`);

Deno.test("Allow is offered only for a command that is there whole", () => {
  assert.deepEqual(buttons(permission("npm test")), ["Allow=yes", "Deny=no"]);
  assert.deepEqual(buttons(permission(`ls${" ".repeat(300)}; rm -r src`)), ["Deny=no"]);
  assert.deepEqual(buttons(permission("ls\n\n\n\nrm -r src")), ["Deny=no"]);
  assert.deepEqual(buttons(permission("npm test", { truncated: true })), ["Deny=no"]);
  assert.deepEqual(buttons(permission("psql", { reason: "PRODUCTION DATABASE" })), ["Deny=no"]);
  assert.deepEqual(buttons(permission("-a\n+b", { format: "diff", description: "cart.js" })), ["Deny=no"]);
  assert.deepEqual(buttons(permission("The plan", { kind: "plan" })), []);
  assert.deepEqual(buttons(permission("npm test", { options: [] })), []);
});

Deno.test("the body is the command, the edited file or the question, with nothing hidden in it", () => {
  const body = (dialog: Dialog) => messageFor(dialog).notification.body;
  assert.equal(body(permission("cat \u202etxt.sh")), "Run a command\ncat <U+202E>txt.sh");
  assert.equal(body(permission("+b", { title: "Edit", format: "diff", description: "cart.js" })), "Edit\ncart.js");
  const questions = [{ question: "Which database?", multiSelect: false, options: [] }];
  assert.equal(body(permission("", { kind: "question", questions })), "Which database?");
});

Deno.test("any text fits a push, cut between characters", async () => {
  const piece = fc.oneof(fc.constantFrom("😀", "木", '"', "\n", "\0", "\ud83d"), fc.string({ unit: "binary" }));
  const text = fc.tuple(piece, fc.constantFrom(1, 3, 559, 5000)).map(([each, times]) => each.repeat(times));
  await fc.assert(
    fc.property(text, text, (command, place) => {
      const message = messageFor(permission(command), place);
      const { title, body, actions } = message.notification;
      assert(Buffer.byteLength(JSON.stringify(message)) <= 3993);
      assert(title.isWellFormed() && body.isWellFormed());
      if (body.endsWith("…")) assert(!actions.some((action) => action.title === "Allow"));
    }),
    { seed: 8030, numRuns: 300, examples: [["😀".repeat(5000), "😀".repeat(5000)]] },
  );
});
