// What thousands of transcripts, and one huge one, cost the real daemon.

import { statSync } from "node:fs";
import type { ConversationPage } from "../../protocol/conversation.ts";
import type { HistoryList } from "../../protocol/history.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
import { TranscriptWriter } from "../support/transcripts.ts";
import { until } from "../support/until.ts";
import { echoDuring } from "./echo.ts";
import { median, repeat, timed } from "./report.ts";
import { load } from "./scene.ts";
import { procField } from "./usage.ts";

const LARGE_BYTES = 500e6;
const LARGE_LINE_BYTES = 5e6;

export async function measureTranscripts(count: number): Promise<Record<string, number>> {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const shell = await daemon.startSession({ command: "bash" });
  await daemon.stop();
  for (let n = 1; n < count; n++) writeOrdinary(sandbox, n);
  const large = `/history/${writeLarge(sandbox).id}`;
  const figures: Record<string, number> = {};

  const launched = performance.now();
  figures["Launch to dashboard, ms"] = await timed(() => daemon.start().then(() => load(daemon, "/")));
  figures["Echo while indexing, p99, ms"] = await echoDuring(daemon, shell.id, async () => {
    await indexed(daemon, count);
    figures["Launch to first index, ms"] = performance.now() - launched;
  });

  figures["Echo while reading it, p99, ms"] = await echoDuring(daemon, shell.id, async () => {
    figures["Open the 500 MB one, ms"] = await timed(() => load(daemon, large));
    figures["Add up its totals, ms"] = await timed(() => daemon.api.get(`${large}/tally`));
    let query = "";
    const earlier = async () => {
      query = `?before=${(await daemon.api.get<ConversationPage>(`${large}/entries${query}`)).start}`;
    };
    figures["An earlier page of it, ms"] = median(await repeat(20, () => timed(earlier)));
  });
  figures["Daemon's peak RSS, MiB"] = procField(daemon.pid, "status", "VmHWM") / 1024;

  await daemon.stop();
  figures["Restart to index, ms"] = await timed(() => daemon.start().then(() => indexed(daemon, count)));
  figures["Read by then, with its own code, MB"] = procField(daemon.pid, "io", "rchar") / 1e6;
  return figures;
}

/** About 160 kB with lines of 60 kB, which is what Claude Code 2.1.358 writes for a short conversation. */
function writeOrdinary({ claudeDir }: Sandbox, n: number): void {
  const writer = new TranscriptWriter(claudeDir, `/home/dev/code/project-${n % 100}`);
  writer.title(`Coupon ${n}`).prompt(`Make coupon ${n} apply before tax`);
  const blob = { type: "api-request-blob", sessionId: writer.id, text: "system prompt ".repeat(4300) };
  writer.line(blob).line(blob).call("a", "Read", { file_path: "cart.js" }).result("a", "some code\n".repeat(3000));
  writer.turns(4).title(`Coupon ${n}`);
}

function writeLarge({ claudeDir }: Sandbox): TranscriptWriter {
  const writer = new TranscriptWriter(claudeDir).title("The large one");
  const line = 'a line of "build" output, 40 bytes ✓\n';
  const output = line.repeat(LARGE_LINE_BYTES / new TextEncoder().encode(JSON.stringify(line).slice(1, -1)).length);
  for (let n = 0; statSync(writer.path).size < LARGE_BYTES; n++) {
    writer.turns(10).call(`call-${n}`, "Bash", { command: "make" }).result(`call-${n}`, output);
  }
  return writer;
}

/** Follows the progress as the history page does. */
async function indexed({ api, client }: TestDaemon, transcripts: number): Promise<void> {
  await until("the index", { on: (listener) => client.watch("history", listener) }, async () => {
    const { indexing, total } = await api.get<HistoryList>("/history?cached=true");
    return !indexing && total === transcripts;
  });
}
