// One passing message at a time. It lies over the sidebar at a desk, and takes a row below the page on a phone.

import { signal } from "@preact/signals";
import { CircleAlert, CircleCheck, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Button, IconButton } from "./button.tsx";
import { useKeys } from "./use_keys.ts";

interface Toast {
  message: string;
  isError?: boolean;
  /** Such as Undo. */
  action?: { label: string; run(): unknown };
}

const PLAIN_MS = 4000;
/** Long enough to read an error, or to regret something. */
const IMPORTANT_MS = 15_000;

/** Only event handlers write it, so it stays empty on the server. */
const current = signal<Toast | null>(null);

export function toast(message: string, action?: Toast["action"]): void {
  current.value = { message, action };
}

export function toastError(error: unknown, action?: Toast["action"]): void {
  current.value = { message: error instanceof Error ? error.message : String(error), isError: true, action };
}

export function Toaster(): VNode {
  const shown = current.value;
  const dismiss = (): void => void (current.value = null);
  useEffect(() => {
    const timer = setTimeout(dismiss, shown?.action || shown?.isError ? IMPORTANT_MS : PLAIN_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  function act(): void {
    dismiss();
    Promise.resolve(shown?.action?.run()).catch(toastError);
  }

  useKeys({ u: shown?.action?.label === "Undo" ? act : undefined });

  return (
    <div
      role="status"
      class="lg:fixed lg:bottom-2 lg:left-2 lg:z-30 lg:w-64"
    >
      {shown && (
        <div class="flex items-center gap-2 border-t bg-sunken pr-1 pl-3 text-sm lg:flex-wrap lg:justify-end lg:rounded-lg lg:border lg:bg-surface lg:py-1 lg:shadow-xl">
          {shown.isError
            ? <CircleAlert size={16} class="text-danger" />
            : <CircleCheck size={16} class="text-accent" />}
          <p class="max-h-40 min-w-0 flex-1 overflow-y-auto py-1.5 wrap-anywhere lg:basis-auto">{shown.message}</p>
          <div class="flex shrink-0">
            {shown.action && <Button variant="ghost" class="text-accent!" onClick={act}>{shown.action.label}</Button>}
            <IconButton icon={X} label="Dismiss" onClick={dismiss} />
          </div>
        </div>
      )}
    </div>
  );
}
