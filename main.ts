/**
 * Arboretum runs Claude Code on git worktrees, and serves a dashboard to supervise it from a desk or a phone.
 *
 * @module
 */

import { refuseWindows } from "./core/platform.ts";

refuseWindows();
// Deno runs a package under the working directory's deno.json or package.json, where its own imports would fail.
if (Deno.mainModule.startsWith("jsr:")) (await import("./cli/restart.ts")).restart();
// There is a shim for every session, so it loads nothing of the rest.
if (Deno.args[0] === "shim") await (await import("./cli/shim.ts")).runShim();
else await (await import("./cli/program.ts")).runProgram(Deno.args);
