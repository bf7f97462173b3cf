// The few lines that the dashboard opens with after time away.

import { CircleCheck, CircleX, GitMerge, type LucideIcon, X } from "lucide-preact";
import type { VNode } from "preact";
import type { AbsenceLine, AbsenceSummary as Summary } from "../../protocol/absence.ts";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Age } from "../ui/age.tsx";
import { IconButton } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";

const LINES: [AbsenceLine, icon: LucideIcon, colour: string][] = [
  ["landed", GitMerge, "text-accent"],
  ["finished", CircleCheck, "text-accent"],
  ["failed", CircleX, "text-danger"],
];

export function AbsenceSummary({ initial }: { initial: Summary | null }): VNode | null {
  const api = useApi();
  const { data } = useResource((api) => api.attention.absence(), { topic: "absence", initial: { summary: initial } });
  const summary = data?.summary;
  if (!summary) return null;
  return (
    <section
      aria-label="While you were away"
      class="flex flex-col gap-1 rounded-lg border bg-surface pt-1 pb-3 pl-3 text-sm"
    >
      <div class="flex items-center gap-2 pr-1.5">
        <h2 class="font-semibold">Since you last looked</h2>
        <Age at={summary.since} />
        <IconButton
          icon={X}
          label="Dismiss"
          class="ml-auto"
          onClick={() => api.attention.dismissAbsence().catch(toastError)}
        />
      </div>
      {LINES.map(([line, Icon, colour]) =>
        summary[line].length > 0 && (
          <p key={line} class="flex gap-2 pr-3">
            <Icon size={16} class={`mt-0.5 ${colour}`} />
            <span class="line-clamp-2 text-muted wrap-anywhere">
              <span class="font-medium text-ink">{summary[line].length} {line}:</span> {summary[line].join(", ")}
            </span>
          </p>
        )
      )}
    </section>
  );
}
