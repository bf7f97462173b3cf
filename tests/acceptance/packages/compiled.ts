// Takes apart what `deno compile` appends to a runtime: settings, a table of files, and the files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

interface Settings {
  entrypoint_key: string;
  permissions: Record<string, string[] | null>;
  unstable_config: { features: string[] };
  v8_flags: string[];
}

/** The entry module, and the flags that make `deno run` treat it as the binary would. */
export function readCompiled(path: string): { program: Uint8Array; flags: string[] } {
  const binary = readFileSync(path);
  /** Each part follows its length, in 64 bits. */
  const partAt = (start: number) => binary.subarray(start, start + Number(binary.readBigUInt64LE(start - 8)));
  const settingsAt = binary.lastIndexOf("d3n0l4nd", binary.lastIndexOf('{"argv":')) + 16;
  const settings: Settings = JSON.parse(partAt(settingsAt).toString());
  const tableAt = binary.indexOf('[{"', settingsAt);
  const table = partAt(tableAt);
  const name = settings.entrypoint_key.split("/").at(-1);
  const [, offset, length] = table.toString().match(`"n":"${name}","o":\\[(\\d+),(\\d+)\\]`) ?? assert.fail(`${table}`);

  const allowed = Object.entries(settings.permissions).filter(([key]) => key.startsWith("allow_"));
  return {
    program: partAt(tableAt + table.length + 8).subarray(Number(offset), Number(offset) + Number(length)),
    flags: [
      // It stores -A as every permission with an empty list of limits.
      ...allowed.every(([, limits]) => limits?.length === 0) ? ["-A"] : [],
      ...settings.unstable_config.features.map((feature) => `--unstable-${feature}`),
      `--v8-flags=${settings.v8_flags.slice(1)}`,
    ],
  };
}
