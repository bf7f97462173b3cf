import { noTranscript } from "../../core/history/conversations.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import PastConversationPage, { type PastConversationProps } from "../../islands/history_conversation.tsx";

export const handler: Handlers<PastConversationProps> = define.handlers({
  async GET({ params, state: { daemon } }) {
    const ref = { claudeSessionId: params.id };
    const [item, initial] = await Promise.all([daemon.history.find(params.id), daemon.history.conversations.page(ref)]);
    if (!item || !initial) throw noTranscript(ref);
    return { data: { overview: daemon.overview(), item, initial } };
  },
});

const page: Page<PastConversationProps> = define.page(({ data }) => <PastConversationPage {...data} />);
export default page;
