// Several agents' transcripts as those of one.

import type { TranscriptReader } from "./transcript_reader.ts";

/** A file goes to the first reader that names an agent for it, or else to the last. */
export function combineReaders(readers: TranscriptReader[]): TranscriptReader {
  const readerOf = (path: string): TranscriptReader => readers.find((it) => it.agentOf(path)) ?? readers.at(-1)!;
  return {
    agentOf: (path) => readerOf(path).agentOf(path),
    all: async () => new Map((await Promise.all(readers.map((it) => it.all()))).flatMap((files) => [...files])),
    find: async (id) => (await Promise.all(readers.map((it) => it.find(id)))).find(Boolean),
    findSubagent: (conversation, id) => readerOf(conversation.path).findSubagent(conversation, id),
    summarize: (transcript) => readerOf(transcript.path).summarize(transcript),
    readLine: (transcript, line, chars) => readerOf(transcript.path).readLine(transcript, line, chars),
    readImage: async (transcript, line, index) => await readerOf(transcript.path).readImage?.(transcript, line, index),
    startTally: (path) => readerOf(path).startTally(path),
  };
}
