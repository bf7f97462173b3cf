// `deno task compile [target...]`: the packed file and Deno's runtime in one binary for each target.

import { SMALL_HEAP_FLAG } from "../core/bundled_command.ts";
import { DENO_FLAGS } from "../core/self.ts";
import { deno } from "../host/deno.ts";
import { PACKED } from "./pack.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
};

const chosen = Deno.args.length > 0 ? Deno.args : Object.keys(TARGETS);
for (const name of chosen.filter((name) => !Object.hasOwn(TARGETS, name))) {
  console.error(`There is no target "${name}". The targets are ${Object.keys(TARGETS).join(", ")}`);
  Deno.exit(1);
}
for (const name of chosen) {
  const binary = `dist/arboretum-${name}`;
  const flags = [...DENO_FLAGS, SMALL_HEAP_FLAG, "--no-check", `--target=${TARGETS[name]}`, `--output=${binary}`];
  await deno("compile", ...flags, PACKED);
  console.log(`Wrote ${binary}`);
}
