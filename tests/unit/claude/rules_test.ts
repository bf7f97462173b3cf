import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { ClaudeRules } from "../../../core/agents/claude/controls/rules.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("removing a rule keeps every other byte of the file", async () => {
  await using sandbox = new Sandbox();
  const file = join(sandbox.home, ".claude/settings.local.json");
  await Deno.mkdir(join(file, ".."));
  const rules = new ClaudeRules();
  const RULE = "Bash(echo é, *)";
  const saved = Buffer.from(JSON.stringify(RULE)).toString("latin1");
  const around = (list: string) =>
    `\xef\xbb\xbf{\r\n\t"env": {"A": "caf\xe9"}, "permissions": {"deny": [${saved}], "allow": [${list}]}}`;
  for (
    const [before, after] of [
      [`\r\n\t"Read",\r\n\t${saved}\r\n`, `\r\n\t"Read"\r\n`],
      [`${saved}, "Read", "Bash(echo \\u00e9, *)"`, `"Read"`],
      [`"Read", // docs, too\n${saved}`, `"Read" // docs, too\n`],
      [`${saved}, /* docs */ "Read",`, ` /* docs */ "Read",`],
    ] as const
  ) {
    await Deno.writeFile(file, Buffer.from(around(before), "latin1"));
    assert.deepEqual((await rules.list(sandbox.home)).sort(), [RULE, "Read"]);
    await Promise.all([rules.remove(sandbox.home, RULE), rules.remove(sandbox.home, RULE)]);
    assert.equal(Buffer.from(await Deno.readFile(file)).toString("latin1"), around(after));
    await rules.add(sandbox.home, RULE);
    assert.deepEqual(await rules.list(sandbox.home), ["Read", RULE]);
  }

  await Deno.writeTextFile(file, '{\n"permissions": {"allow": ["Read"');
  await assert.rejects(rules.remove(sandbox.home, "Read"), /settings.local.json": line 2 is not valid JSON/);
  await Deno.remove(file);
  assert.deepEqual(await rules.list(sandbox.home), []);
});
