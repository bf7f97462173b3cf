// The routes of conversations, past and running.

import type { ConversationPage, Entry, Tally, TranscriptRef } from "../../../protocol/conversation.ts";
import type { HistoryList } from "../../../protocol/history.ts";
import type { Api } from "../../../protocol/rest.ts";

export class HistoryApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  search(query: { q: string; cached: boolean; cursor?: string }): Promise<HistoryList> {
    return this.#http.get(`/history?${toQuery(query)}`);
  }

  page(
    { claudeSessionId, subagent }: TranscriptRef,
    offsets: { before?: number; after?: number },
  ): Promise<ConversationPage> {
    return this.#http.get(`/history/${claudeSessionId}/entries?${toQuery({ ...offsets, subagent })}`);
  }

  entry({ claudeSessionId, subagent }: TranscriptRef, entryId: string): Promise<Entry> {
    return this.#http.get(`/history/${claudeSessionId}/entries/${entryId}?${toQuery({ subagent })}`);
  }

  imageUrl({ claudeSessionId, subagent }: TranscriptRef, entryId: string, index: number): string {
    return this.#http.urlOf(`/history/${claudeSessionId}/images/${entryId}?${toQuery({ index, subagent })}`);
  }

  tally({ claudeSessionId, subagent }: TranscriptRef): Promise<Tally> {
    return this.#http.get(`/history/${claudeSessionId}/tally?${toQuery({ subagent })}`);
  }

  markSeen(claudeSessionId: string, offset: number): Promise<unknown> {
    return this.#http.post(`/history/${claudeSessionId}/seen`, { offset });
  }
}

function toQuery(fields: Record<string, string | number | boolean | undefined>): URLSearchParams {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}
