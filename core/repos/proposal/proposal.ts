// Proposes a repository's settings from its files. It only reads: nothing is run, and nothing is set until the user accepts.

import { join } from "node:path";
import type { Proposal, ProposedSettings } from "../../../protocol/proposal.ts";
import { Refusal } from "../../platform/refusal.ts";
import { isReachable } from "../../platform/paths.ts";
import { findProgram } from "../../terminal/launch.ts";
import { INCLUDE_FILE, readConfigFile } from "../config.ts";
import { changeSettings } from "../settings.ts";
import type { Tracker } from "../tracker.ts";
import { localConfigFiles } from "./ignored_files.ts";
import { javascriptCommands } from "./javascript.ts";
import { type Commands, Project } from "./project.ts";
import { cargoCommands, goCommands, makeCommands, uvCommands } from "./toolchains.ts";

/** `env` is what the scripts would run with. */
export async function proposeSettings(tracker: Tracker, env: Record<string, string>): Promise<Proposal> {
  await tracker.refresh();
  const { git, record: { path, bare, settings: saved }, state: { refs } } = tracker;
  const file = await readConfigFile(tracker);
  // A hook on the page would hide the one in the file, which cannot be known while that is broken.
  if (file?.error) return { settings: {}, notes: [file.error] };
  const isOpen = (name: "setup" | "check" | "run"): boolean => !saved[name] && !file?.[name];

  const commit = refs.find(saved.defaultBranch)?.commit;
  const project = commit && await Project.at(git, commit, async (name) => !!await findProgram(name, path, env));
  const { setup, isCustomSetup, check = [], run } = project ? await commandsOf(project) : {};
  const namesCopies = bare || saved.copyFiles || await isReachable(join(path, INCLUDE_FILE));
  const copies = namesCopies ? [] : await localConfigFiles(git);
  const settings: ProposedSettings = {
    ...setup && isOpen("setup") && { setup, ...!isCustomSetup && { agentBesideSetup: true, setupCanRerun: true } },
    ...check.length > 0 && isOpen("check") && { check: check.join("\n") },
    ...run && isOpen("run") && { run },
    ...copies.length > 0 && { copyFiles: copies.join("\n") },
  };
  return { settings, notes: project ? project.notes : [] };
}

/** Saves what the user was shown, unless that would replace a text that has been set since. */
export async function acceptProposal(tracker: Tracker, seen: ProposedSettings): Promise<void> {
  const file = await readConfigFile(tracker);
  const taken = (["setup", "check", "run", "copyFiles"] as const).find((name) => {
    const current = tracker.record.settings[name] || (name !== "copyFiles" && file?.[name]);
    return name in seen && current && current !== seen[name];
  });
  if (taken) {
    throw new Refusal("conflict", `Nothing was saved: "${taken}" has been set since this was proposed`, "stale_config");
  }
  await changeSettings(tracker, seen);
}

/** A Makefile's target is the project's own way to do a thing. Otherwise every toolchain is set up and checked. */
async function commandsOf(project: Project): Promise<Commands & { isCustomSetup?: boolean }> {
  const found: Commands[] = [];
  for (const read of [javascriptCommands, uvCommands, cargoCommands, goCommands]) found.push(await read(project) ?? {});
  const make = await makeCommands(project);
  return {
    setup: make.setup ?? found.flatMap(({ setup }) => setup ?? []).join("\n"),
    isCustomSetup: make.setup !== undefined,
    check: make.check?.length ? make.check : found.flatMap(({ check }) => check ?? []),
    run: make.run ?? found.find(({ run }) => run)?.run,
  };
}
