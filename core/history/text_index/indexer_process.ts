// The daemon's end of one indexer: starts it, and asks it one thing at a time.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import pLimit from "p-limit";
import source from "../../../_build/indexer.json" with { type: "json" };
import { bundledCommand } from "../../bundled_command.ts";
import type { DaemonOptions } from "../../context.ts";
import type { IndexerAnswer, IndexerCalls, IndexerRequest } from "./messages.ts";

/** Only a stuck disk makes a request take this long. */
const ANSWER_MS = 60_000;

interface Child {
  process: ChildProcessByStdio<Writable, Readable, null>;
  answers: AsyncIterator<string>;
  ended: Promise<unknown>;
}

type Result<Name extends keyof IndexerCalls> = Awaited<ReturnType<IndexerCalls[Name]>>;

export class IndexerProcess implements AsyncDisposable {
  readonly #options: DaemonOptions;
  readonly #inTurn = pLimit(1);
  /** Started by the first request. */
  #child?: Child;

  constructor(options: DaemonOptions) {
    this.#options = options;
  }

  ask<Name extends keyof IndexerCalls>(name: Name, ...args: Parameters<IndexerCalls[Name]>): Promise<Result<Name>> {
    return this.#inTurn(() => this.#exchange({ name, args })) as Promise<Result<Name>>;
  }

  /** It answers what it was asked, and then exits. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.#inTurn(() => this.#child?.process.stdin.end());
    await this.#child?.ended;
  }

  async #exchange(request: IndexerRequest): Promise<unknown> {
    const { process, answers } = this.#child ??= await start(this.#options);
    process.stdin.write(JSON.stringify(request) + "\n");
    const timer = setTimeout(() => process.kill("SIGKILL"), ANSWER_MS);
    const { done, value } = await answers.next().finally(() => clearTimeout(timer));
    const answer: IndexerAnswer = done ? { error: "its process ended" } : JSON.parse(value);
    if ("error" in answer) throw new Error(answer.error);
    return answer.result;
  }
}

async function start({ dataDir, env }: DaemonOptions): Promise<Child> {
  const [executable, ...args] = await bundledCommand("indexer", source, dataDir);
  const process = spawn(executable, args, { cwd: dataDir, env, stdio: ["pipe", "pipe", "ignore"] });
  const ended = new Promise((resolve) => process.on("close", resolve));
  await once(process, "spawn");
  // That it has gone shows as a missing answer.
  process.stdin.on("error", () => {});
  return { process, ended, answers: createInterface({ input: process.stdout })[Symbol.asyncIterator]() };
}
