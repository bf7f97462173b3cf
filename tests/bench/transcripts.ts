// What thousands of transcripts, and one huge one, cost the real daemon. It reads /proc, so it runs on Linux only.

import { readFileSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { ConversationPage } from "../../protocol/conversation.ts";
import type { HistoryList } from "../../protocol/history.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
import { TranscriptWriter } from "../support/transcripts.ts";
import { until } from "../support/until.ts";

const LARGE_BYTES = 500e6;
const LARGE_LINE_BYTES = 5e6;
const KEY_EVERY_MS = 20;
const IDLE_MS = 10_000;

/** One set of figures for each number of transcripts. Times are in milliseconds. */
export async function benchTranscripts(counts = [500, 5000]) {
  const figures = [];
  for (const count of counts) figures.push(await measure(count));
  return figures;
}

async function measure(transcripts: number) {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const shell = await daemon.startSession({ command: "bash" });
  await daemon.stop();
  for (let n = 1; n < transcripts; n++) writeOrdinary(sandbox, n);
  const large = writeLarge(sandbox);

  const launched = performance.now();
  await daemon.start();
  await load(daemon, "/");
  const dashboardMs = since(launched);
  const indexing = await whileTyping(daemon, shell.id, async () => {
    await indexed(daemon, transcripts);
    return since(launched);
  });

  const reading = await whileTyping(daemon, shell.id, async () => {
    const opened = performance.now();
    await load(daemon, `/history/${large.id}`);
    const openLargeMs = since(opened);
    await daemon.api.get(`/history/${large.id}/tally`);
    const largeTotalsMs = since(opened);
    const scrolled = performance.now();
    for (let page = 0, query = ""; page < 20; page++) {
      query = `?before=${(await daemon.api.get<ConversationPage>(`/history/${large.id}/entries${query}`)).start}`;
    }
    return { openLargeMs, largeTotalsMs, earlierPageMs: Math.round(since(scrolled) / 20) };
  });

  const asked = performance.now();
  await daemon.api.get("/history?q=coupon+41&cached=true");
  const searchMs = since(asked);
  const peakRssMiB = Math.round(procField(daemon, "status", "VmHWM") / 1024);

  await daemon.stop();
  const relaunched = performance.now();
  await daemon.start();
  await indexed(daemon, transcripts);
  const restartMs = since(relaunched);
  const restartReadMB = Math.round(procField(daemon, "io", "rchar") / 1e6);

  return {
    transcripts,
    dashboardMs,
    firstIndexMs: indexing.result,
    echoWhileIndexingMs: indexing.echo,
    ...reading.result,
    echoWhileReadingMs: reading.echo,
    searchMs,
    peakRssMiB,
    restartMs,
    /** Everything that the process read, its own code included. */
    restartReadMB,
    idleCpuPercent: await idleCpuPercent(daemon),
  };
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

async function load(daemon: TestDaemon, path: string): Promise<void> {
  const response = await daemon.fetch(path);
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
}

/** Follows the progress as the history page does. */
async function indexed({ api, client }: TestDaemon, transcripts: number): Promise<void> {
  await until("the index", { on: (listener) => client.watch("history", listener) }, async () => {
    const { indexing, total } = await api.get<HistoryList>("/history?cached=true");
    return !indexing && total === transcripts;
  });
}

/** Times the echo of keys in a shell for as long as `work` takes. */
async function whileTyping<T>({ client }: TestDaemon, sessionId: string, work: () => Promise<T>) {
  let echoed = Promise.withResolvers<void>();
  const terminal = client.attach(sessionId, {
    ...{ mode: "interactive", cols: 80, rows: 24, resized() {} },
    write(bytes, processed) {
      processed();
      if (bytes.length > 0) echoed.resolve();
    },
  });
  await echoed.promise;

  let isWorking = true;
  const result = work().finally(() => isWorking = false);
  const times: number[] = [];
  while (isWorking) {
    echoed = Promise.withResolvers();
    const pressed = performance.now();
    terminal.input(times.length % 2 === 0 ? "x" : "\x7f");
    await echoed.promise;
    times.push(performance.now() - pressed);
    await setTimeout(KEY_EVERY_MS);
  }
  terminal.detach();
  times.sort((a, b) => a - b);
  const at = (share: number) => Number(times[Math.ceil(times.length * share) - 1]!.toFixed(1));
  return { result: await result, echo: { keys: times.length, median: at(0.5), p99: at(0.99) } };
}

async function idleCpuPercent({ pid }: TestDaemon): Promise<number> {
  const cpuMs = () => {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 13);
    return (Number(user) + Number(system)) * 10;
  };
  // V8 collects what starting up left behind.
  await setTimeout(IDLE_MS);
  const before = cpuMs();
  await setTimeout(IDLE_MS);
  return (cpuMs() - before) * 100 / IDLE_MS;
}

function procField({ pid }: TestDaemon, file: string, name: string): number {
  return parseInt(readFileSync(`/proc/${pid}/${file}`, "utf8").split(`${name}:`)[1]!);
}

function since(start: number): number {
  return Math.round(performance.now() - start);
}

if (import.meta.main) console.log(await benchTranscripts(Deno.args.length > 0 ? Deno.args.map(Number) : undefined));
