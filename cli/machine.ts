// `arboretum machine`

import { Command } from "commander";
import { type Machine, nameFromDestination, type NewMachine } from "../protocol/machines.ts";
import type { List } from "../protocol/rest.ts";
import { makeVisible } from "../protocol/visible.ts";
import { connect } from "./control.ts";
import { printJson } from "./output.ts";
import { waitFor } from "./scripting/waiting.ts";
import type { Settings } from "./settings.ts";

const COLOURS = { connecting: "dim", online: "green", offline: "red" } as const;

export function machineCommand(): Command {
  const machine = new Command("machine").description("show the sessions of other machines here, over ssh");
  machine.command("add").description("add a machine that runs Arboretum")
    .argument("<destination>", "whatever ssh takes, such as box or me@box.example.com")
    .option("--name <name>", "what to call it (default: the first part of its host name)")
    .option("--remote-data-dir <path>", "the data directory of the daemon there, if it is not the usual one")
    .action(add);
  machine.command("ls").description("list them, and why any is offline").option("--json", "print them as JSON")
    .action(list);
  machine.command("remove").description("forget one. Nothing ends there").argument("<name>")
    .action(async (name: string, { dataDir }: Settings) => {
      await (await connect(dataDir)).delete(`/machines/${encodeURIComponent(name)}`);
      console.log(`Removed ${name}. Its sessions go on.`);
    });
  return machine;
}

async function add(destination: string, flags: Settings & { name?: string; remoteDataDir?: string }): Promise<void> {
  const api = await connect(flags.dataDir);
  const request: NewMachine = {
    name: flags.name ?? nameFromDestination(destination),
    destination,
    dataDir: flags.remoteDataDir,
  };
  const { name } = await api.post<Machine>("/machines", request);
  const { problem } = await waitFor(async () => {
    const machine = (await api.get<List<Machine>>("/machines")).items.find((it) => it.name === name);
    return machine?.state === "connecting" ? undefined : machine ?? { problem: "It was removed meanwhile" };
  }, {});
  if (!problem) return console.log(`Added ${name}. It is online.`);
  console.error(makeVisible(`arboretum: ${name} is added, but is offline. It will be tried again.\n${problem}`));
  Deno.exitCode = 1;
}

async function list({ dataDir, json }: Settings & { json?: boolean }): Promise<void> {
  const { items } = await (await connect(dataDir)).get<List<Machine>>("/machines");
  if (json) return printJson(items);
  if (items.length === 0) return console.log("No other machines. Add one with `arboretum machine add <destination>`.");
  (await import("./table.ts")).printTable([
    { cells: ["NAME", "STATE", "DESTINATION"], colour: "dim" },
    ...items.map(({ name, state, destination }) => ({ cells: [name, state, destination], colour: COLOURS[state] })),
  ]);
  for (const { name, problem } of items) if (problem) console.log(makeVisible(`\n${name}: ${problem}`));
}
