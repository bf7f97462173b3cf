// The button that lands every finished task. It shows when there are at least two.

import { GitMerge } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLive } from "../client/live.ts";
import { Button } from "../ui/button.tsx";
import { useModule } from "../ui/text/use_module.ts";
import { readyToLand } from "../worktree/landing/order.ts";

const loadForm = (): Promise<typeof import("../worktree/landing/land_all_form.tsx")> =>
  import("../worktree/landing/land_all_form.tsx");

export function LandAll(): VNode {
  const live = useLive();
  const ready = readyToLand(live.worktrees.value, live.sessions.value).filter(({ machine }) =>
    !live.isOffline(machine)
  );
  const [isOpen, setOpen] = useState(false);
  const LandAllForm = useModule(loadForm, isOpen)?.LandAllForm;
  return (
    <>
      {ready.length > 1 && <Button icon={GitMerge} onClick={() => setOpen(true)}>Land all ready</Button>}
      {isOpen && LandAllForm && <LandAllForm ready={ready} onClose={() => setOpen(false)} />}
    </>
  );
}
