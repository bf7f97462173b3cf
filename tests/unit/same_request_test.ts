import assert from "node:assert/strict";
import type { Dialog } from "../../protocol/dialogs.ts";
import { askingTheSame } from "../../protocol/same_request.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";

function asking(id: string, differences: Partial<Dialog> = {}): SessionSummary {
  const path = `/shop/${id}/cart.js`;
  const dialog: Dialog = {
    ...{ id, openedAt: id.length, kind: "permission", title: "Edit a file", format: "diff", description: path },
    detail: `--- ${path}\n+++ ${path}\n@@ -1,1 +1,1 @@\n-a\n+b\n`,
    options: [{ id, label: "Allow once", intent: "allow" }, { id: "deny", label: "Deny", intent: "deny" }],
    ...differences,
  };
  return { id, cwd: `/shop/${id}`, dialog } as SessionSummary;
}

Deno.test("requests are the same only if all that their cards show is", () => {
  const isSame = (a: Partial<Dialog>, b: Partial<Dialog>) =>
    askingTheSame(asking("a", a), [asking("bb", b)]).length === 1;
  assert(isSame({}, {}));
  const always = { id: "always", label: "Always allow Edit", intent: "allow_always" } as const;
  for (
    const difference of [
      { title: "Edit a file, at every match" },
      { description: "/shop/a/cart.js" },
      { detail: "--- x\n+++ x\n@@ -1,1 +1,1 @@\n-a\n+c\n" },
      { reason: "A hook asks" },
      { subagent: "reviewer" },
      { options: [...asking("a").dialog!.options, always] },
    ]
  ) assert(!isSame({}, difference), JSON.stringify(difference));
  for (const both of [{ truncated: true }, { kind: "plan" as const }, { options: [] }]) assert(!isSame(both, both));
});
