import type { Daemon } from "../../core/daemon.ts";
import { noTranscript } from "../../core/history/conversations.ts";
import type { MachineLink } from "../../core/machines/machine_link.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import PastConversationPage, { type PastConversationProps } from "../../islands/history_conversation.tsx";
import { queryOf } from "../../protocol/changes.ts";
import type { ConversationPage } from "../../protocol/conversation.ts";
import type { PastConversation } from "../../protocol/history.ts";
import { overviewOn, pageData } from "../(_http)/remote_page.ts";

export const handler: Handlers<PastConversationProps> = define.handlers({
  async GET({ url, params, state: { daemon } }) {
    const ref = { claudeSessionId: params.id };
    const { at: entryId, q = "" } = Object.fromEntries(url.searchParams);
    const own = Promise.all([
      daemon.history.find(params.id),
      daemon.history.conversations.page(ref, { around: entryId }),
    ]);
    const [item, initial, link] = await own.then(async (found): Promise<Found> =>
      found[0] ? found : await elsewhere(daemon, params.id, entryId)
    );
    if (!item || !initial) throw noTranscript(ref);
    const sought = entryId && initial.entries.some(({ id }) => id === entryId) ? { entryId, q } : undefined;
    return { data: { overview: overviewOn(daemon, link), item, initial, q, sought } };
  },
});

type Found = [PastConversation?, ConversationPage?, MachineLink?];

/** On the first of the other machines that has it. */
async function elsewhere(daemon: Daemon, id: string, around?: string): Promise<Found> {
  const path = `/history/${encodeURIComponent(id)}`;
  const searches = daemon.machines.links().map(async (link): Promise<Found> => {
    const item = await pageData<PastConversation>(daemon, link, path, ["claudeSessionId", "cwd"]);
    if (!item) throw noTranscript({ claudeSessionId: id });
    return [
      item,
      await pageData<ConversationPage>(daemon, link, `${path}/entries${queryOf({ around })}`, ["entries"]),
      link,
    ];
  });
  return await Promise.any(searches).catch(() => []);
}

const page: Page<PastConversationProps> = define.page(({ data }) => <PastConversationPage {...data} />);
export default page;
