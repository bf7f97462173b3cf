// What searching 5,000 transcripts costs: the first pass over them, and each search afterwards.

import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { HistoryList } from "../../protocol/history.ts";
import { TestDaemon } from "../support/daemon.ts";
import { mebibytes, runningFrom } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { TranscriptWriter } from "../support/transcripts.ts";
import { echoDuring } from "./echo.ts";
import { atMost, type Figure, repeat, timed } from "./report.ts";

const TRANSCRIPTS = 5000;
/** Twice as often as the history page does. */
const ASK_EVERY_MS = 500;
const TURNS = 8;
const SYLLABLES = "ca ro mi tu len dar pos vek ni sha ort el bun qui fa zo ter gli pra wen".split(" ");
/** With the number of conversations that each must find. */
const QUERIES: Record<string, [q: string, found: number]> = {
  "a word that one has": ["ticket4242x", 1],
  "a word of every reply": ["resume", TRANSCRIPTS],
  "part of a path, and CJK": ["cart/totals 計算", TRANSCRIPTS],
  "two letters": ["ca", TRANSCRIPTS],
};

export async function benchSearch(rounds: number): Promise<Figure[]> {
  await using sandbox = new Sandbox();
  for (let n = 0; n < TRANSCRIPTS; n++) writeConversation(sandbox, n);
  await using daemon = await TestDaemon.start(sandbox);
  const shell = await daemon.startSession({ command: "bash" });
  const search = (q: string) => daemon.api.get<HistoryList>(`/history?${new URLSearchParams({ q, cached: "true" })}`);
  daemon.client.watch("history", () => {});

  const started = performance.now();
  const echo = await echoDuring(daemon, shell.id, async () => {
    while ((await search("coupon")).indexing) await setTimeout(ASK_EVERY_MS);
  });
  const seconds = (performance.now() - started) / 1000;
  const [indexer] = runningFrom(join(sandbox.dataDir, "indexer.mjs"));
  const figures: Figure[] = [
    { name: "First index", unit: "s", samples: [seconds] },
    { name: "Echo while indexing, p99", unit: "ms", samples: [echo], must: atMost(50) },
    { name: "Daemon's peak RSS", unit: "MiB", samples: [mebibytes(daemon.pid, "VmHWM")], must: atMost(200) },
    { name: "Indexer's peak RSS", unit: "MiB", samples: [mebibytes(indexer!, "VmHWM")] },
    { name: "Index on disk", unit: "MB", samples: [statSync(join(sandbox.dataDir, "history-search.db")).size / 1e6] },
  ];
  for (const [name, [q, found]] of Object.entries(QUERIES)) {
    const samples = await repeat(rounds * 3, () =>
      timed(async () => {
        const { total, items } = await search(q);
        if (total !== found || !items.every(({ match }) => match)) throw new Error(`"${q}" found ${total}`);
      }));
    figures.push({ name: `Search for ${name}`, unit: "ms", samples, must: atMost(200) });
  }
  return figures;
}

/** About 20 kB that can be searched, in words of which a few are common and most are rare, and 60 kB that cannot. */
function writeConversation({ claudeDir }: Sandbox, n: number): void {
  let seed = n + 1;
  const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
  const word = () => [...Math.floor(50_000 ** random()).toString(20)].map((it) => SYLLABLES[parseInt(it, 20)]).join("");
  const words = (count: number) => Array.from({ length: count }, word).join(" ");
  const writer = new TranscriptWriter(claudeDir, `/home/dev/code/project-${n % 100}`).title(`Coupon ${n}`);
  writer.line({ type: "api-request-blob", sessionId: writer.id, text: "system prompt ".repeat(4300) });
  for (let turn = 0; turn < TURNS; turn++) {
    writer.prompt(words(20)).call(`call-${turn}`, "Bash", { command: `grep -n ${word()} src/cart/totals.ts` })
      .result(`call-${turn}`, words(280)).reply(`${words(60)} Résumé: 消費税の計算 ticket${n}x`);
  }
}
