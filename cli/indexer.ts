// `arboretum indexer`: keeps the history's full-text index for the daemon, which is its only caller.

import { createInterface } from "node:readline";
import { stdin, stdout } from "node:process";
import { ClaudeTranscripts } from "../core/agents/claude/transcripts/reader.ts";
import { CodexTranscripts } from "../core/agents/codex/rollouts/reader.ts";
import { combineReaders } from "../core/history/combined_reader.ts";
import { IndexDatabase } from "../core/history/text_index/database.ts";
import { Indexer } from "../core/history/text_index/indexer.ts";
import type { IndexerAnswer, IndexerRequest } from "../core/history/text_index/messages.ts";
import { messageOf } from "../core/platform/refusal.ts";

/** In the working directory, which is the data directory. */
const INDEX_FILE = "history-search.db";

/** Answers requests until standard input closes, as it also does when the daemon is killed. */
export async function runIndexer(): Promise<void> {
  // Nobody reads an answer once the daemon has died, which says nothing about the index.
  stdout.on("error", () => Deno.exit(0));
  try {
    using database = new IndexDatabase(INDEX_FILE);
    // The daemon names each transcript's file, so these readers have no folders to look through.
    const indexer = new Indexer(database, combineReaders([new CodexTranscripts(), new ClaudeTranscripts(() => [])]));
    for await (const line of createInterface({ input: stdin })) {
      const { name, args }: IndexerRequest = JSON.parse(line);
      await answer({ result: await Reflect.apply(indexer[name], indexer, args) });
    }
  } catch (error) {
    // The index is a cache, so whatever is wrong with it is mended by starting over.
    IndexDatabase.remove(INDEX_FILE);
    await answer({ error: messageOf(error) });
    Deno.exit(1);
  }
}

function answer(message: IndexerAnswer): Promise<unknown> {
  return new Promise((resolve) => stdout.write(JSON.stringify(message) + "\n", resolve));
}
