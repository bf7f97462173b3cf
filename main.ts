/**
 * Arboretum runs Claude Code on git worktrees, and serves a dashboard to supervise it from a desk or a phone.
 *
 * @module
 */

import { refuseWindows } from "./core/platform/windows.ts";

refuseWindows();
// Deno runs a package under the working directory's deno.json or package.json, where its own imports would fail.
if (Deno.mainModule.startsWith("jsr:")) (await import("./cli/restart.ts")).restart();
// There is a shim for every session, Claude waits for every hook, and a search for the indexer. They load nothing else.
if (Deno.args[0] === "shim") await (await import("./cli/shim.ts")).runShim();
else if (Deno.args[0] === "hook") await (await import("./cli/hook.ts")).runHook(Deno.args.slice(1));
else if (Deno.args[0] === "indexer") await (await import("./cli/indexer.ts")).runIndexer();
else await (await import("./cli/program.ts")).runProgram(Deno.args);
