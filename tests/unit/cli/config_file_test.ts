import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { readConfigFile } from "../../../cli/config_file.ts";
import { Sandbox } from "../../support/sandbox.ts";

function read(sandbox: Sandbox, content: string | Uint8Array) {
  const path = join(sandbox.home, "config.jsonc");
  Deno.writeFileSync(path, Buffer.from(content));
  return readConfigFile(path);
}

Deno.test("a config file reads the same however it was saved or typed", async () => {
  await using sandbox = new Sandbox();
  const clean = '{\n  "port": 8000,\n  "origins": ["https://desk.test"],\n  "dataDir": "café"\n}\n';
  const forms = [
    clean,
    `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    `// Mine\n${clean.replace('"café"', '"café", /* for now */ "host": null,')}`,
    '{ "port": "8000", "origins": " HTTPS://Desk.test:443/ ", "dataDir": "./café/" }',
  ];
  for (const form of forms) {
    const expected = { port: 8000, origin: ["https://desk.test"], dataDir: join(sandbox.home, "café") };
    assert.deepEqual(read(sandbox, form), expected);
  }
  for (const empty of ["", "// Nothing yet\n", "{}"]) assert.deepEqual(read(sandbox, empty), {});
});

Deno.test("a mistake in it is reported with its line and its name", async () => {
  await using sandbox = new Sandbox();
  const mistakes: [string | Uint8Array, RegExp][] = [
    ['{\r\n"prot": 1 }', /line 2: unknown setting "prot"; the settings are port, host,/],
    ['{ "constructor": 1 }', /unknown setting "constructor"/],
    ['{ "port": 1,\n"port": 2 }', /line 2: "port" is set twice/],
    ['{ "port": 70000 }', /"port" cannot be 70000. A port is from 0 to 65535/],
    ['{ "port": [80] }', /"port" cannot be \[80\]/],
    ['{ "host": "localhost:80" }', /"host" cannot be "localhost:80"/],
    ['{ "origins": ["desk.test"] }', /"origins" cannot be \["desk.test"\]. An origin is a URL/],
    ['{ "iKnowThisExposesATerminal": "false" }', /true or false/],
    ['{ "dataDir": "" }', /"dataDir" cannot be ""/],
    ['{ "port": 1\n"host": "::1" }', /line 2: comma expected/],
    ["{ port: 1 }", /line 1: invalid symbol at port/],
    ["[]", /expected an object/],
    [Buffer.from("\ufeff{}", "utf16le"), /UTF-8/],
    [Buffer.from('{ "dataDir": "café" }', "latin1"), /UTF-8/],
  ];
  for (const [content, message] of mistakes) assert.throws(() => read(sandbox, content), message);
});
