// The images that went with a prompt, or their number where the transcript does not hold them.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TranscriptRef } from "../../../protocol/conversation.ts";
import { useApi } from "../../client/live.ts";
import { count } from "../../ui/words.ts";

interface Props {
  transcript: TranscriptRef;
  entryId: string;
  total: number;
}

export function PromptImages({ transcript, entryId, total }: Props): VNode {
  const { history } = useApi();
  // An image that the server rendered could fail before the page listens for that.
  const [state, setState] = useState<"waiting" | "shown" | "failed">("waiting");
  useEffect(() => setState("shown"), []);
  if (state === "failed") return <p class="text-xs text-muted">{count(total, "image")} attached</p>;
  const urls = Array.from({ length: total }, (_, index) => history.imageUrl(transcript, entryId, index));
  return (
    <div class="my-1 flex flex-wrap justify-end gap-1.5">
      {urls.map((url, index) => (
        <a
          key={url}
          href={url}
          target="_blank"
          aria-label={`Image ${index + 1}`}
          class="size-20 overflow-hidden rounded-md border bg-surface"
        >
          {state === "shown" && (
            <img
              src={url}
              alt=""
              loading="lazy"
              class="size-full object-cover"
              onError={() => setState("failed")}
            />
          )}
        </a>
      ))}
    </div>
  );
}
