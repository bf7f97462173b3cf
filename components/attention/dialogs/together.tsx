// Answers a permission request along with the identical ones of other sessions, each by its own id.

import type { VNode } from "preact";
import { askingTheSame } from "../../../protocol/same_request.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { placeOf } from "../../../protocol/standing.ts";
import { useApi, useLive } from "../../client/live.ts";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { useSettled } from "../../ui/use_steady.ts";
import { count } from "../../ui/words.ts";
import { type Reply, ReplyButton } from "./reply.tsx";

/** Only the card that has waited longest offers it. */
export function Together({ session, reply }: { session: SessionSummary; reply: Reply }): VNode | null {
  const api = useApi();
  const live = useLive();
  const queue = live.sessionsInQueue();
  const others = askingTheSame(session, queue);
  const all = [session, ...others];
  // A request that has only just joined was not on the list that the user read.
  const isSettled = useSettled(all.map(({ dialog }) => dialog?.id).join());
  const answer = useAction(async (intent: "allow" | "deny") => {
    const failures = await Promise.all(all.map((asking) => {
      const { id: dialogId = "", options = [] } = asking.dialog ?? {};
      return api.sessions.answer(asking.id, { dialogId, optionId: options.find((it) => it.intent === intent)?.id })
        .then(() => "", ({ message }: Error) => `${placeOf(asking, live)}: ${message}.`);
    }));
    if (failures.some(Boolean)) toastError(failures.join(" ").trim());
  });
  if (others.length === 0 || queue.find((it) => all.includes(it)) !== session) return null;

  const ready = reply.ready && isSettled && !answer.busy;
  const button = (intent: "allow" | "deny", verb: string): VNode => (
    <ReplyButton
      reply={{ ...reply, ready }}
      class="max-sm:flex-1"
      onClick={() => ready && answer.run(intent)}
    >
      {verb} {all.length === 2 ? "both" : `all ${all.length}`}
    </ReplyButton>
  );
  return (
    <div class="flex flex-wrap items-center gap-2 border-t p-3">
      <p class="flex-1 basis-full text-sm text-muted wrap-anywhere sm:basis-48">
        {count(others.length, "more session asks", "more sessions ask")} the same:{" "}
        {others.map((it) => placeOf(it, live)).join(", ")}
      </p>
      {button("allow", "Allow")}
      {button("deny", "Deny")}
    </div>
  );
}
