import { noTranscript } from "../../core/history/conversations.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import PastConversationPage, { type PastConversationProps } from "../../islands/history_conversation.tsx";

export const handler: Handlers<PastConversationProps> = define.handlers({
  async GET({ url, params, state: { daemon } }) {
    const ref = { claudeSessionId: params.id };
    const { at: entryId, q = "" } = Object.fromEntries(url.searchParams);
    const [item, initial] = await Promise.all([
      daemon.history.find(params.id),
      daemon.history.conversations.page(ref, { around: entryId }),
    ]);
    if (!item || !initial) throw noTranscript(ref);
    const sought = entryId && initial.entries.some(({ id }) => id === entryId) ? { entryId, q } : undefined;
    return { data: { overview: daemon.overview(), item, initial, sought } };
  },
});

const page: Page<PastConversationProps> = define.page(({ data }) => <PastConversationPage {...data} />);
export default page;
