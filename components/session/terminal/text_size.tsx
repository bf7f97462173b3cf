// The size of the terminal's text, which each browser remembers for itself.

import { AArrowDown, AArrowUp } from "lucide-preact";
import type { VNode } from "preact";
import { IconButton } from "../../ui/button.tsx";
import { useStored } from "../../ui/use_stored.ts";

const PX = { smallest: 9, usual: 13, largest: 22 };

export function useTextSize(): [number, (px: number) => void] {
  return useStored("terminal.textSize", PX.usual);
}

export function TextSize({ value, onChange }: { value: number; onChange(px: number): void }): VNode {
  const step = (by: number) => (): void => onChange(Math.max(PX.smallest, Math.min(PX.largest, value + by)));
  return (
    <div class="flex shrink-0">
      <IconButton icon={AArrowDown} label="Smaller text" onClick={step(-1)} />
      <IconButton icon={AArrowUp} label="Larger text" onClick={step(1)} />
    </div>
  );
}
