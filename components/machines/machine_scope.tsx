// Whatever is inside is about one machine. While that is offline, it is shown as it last stood, with its buttons off.

import { WifiOff } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { MachineContext, useLive } from "../client/live.ts";
import { Age } from "../ui/age.tsx";

export function MachineScope({ machine, children }: { machine?: string | null; children: ComponentChildren }): VNode {
  const isOffline = useLive().isOffline(machine);
  if (!machine) return <>{children}</>;
  return (
    <MachineContext.Provider value={machine}>
      <fieldset role="none" disabled={isOffline} class="contents disabled:*:grayscale">{children}</fieldset>
    </MachineContext.Provider>
  );
}

/** Nothing for a machine that is online. */
export function OfflineLine({ machine, class: extra = "" }: { machine?: string | null; class?: string }): VNode | null {
  const { name, state, since } = useLive().machine(machine) ?? {};
  if (!since || state === "online") return null;
  return (
    <a
      href="/settings#machines"
      class={`flex items-center gap-2 bg-danger-soft px-3 py-2 text-sm text-danger ${extra}`}
    >
      <WifiOff size={16} />
      <span class="min-w-0 flex-1">{name} is {state}. Anything shown of it may be old.</span>
      <Age at={since} />
    </a>
  );
}
