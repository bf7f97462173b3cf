// A modal dialog: centred at the desk, a sheet at the top of a phone, where the keyboard cannot cover it.

import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./button.tsx";

/** It is open while it is rendered. A control with `autofocus` gets the focus. */
export function Modal(
  { title, onClose, children }: { title: string; onClose(): void; children: ComponentChildren },
): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it, and not just removing it, hands the focus back.
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onCancel={onClose}
      onMouseDown={(event) => event.target === dialog.current && onClose()}
      class="mx-auto mt-[max(0.5rem,env(safe-area-inset-top))] max-h-[calc(100dvh-1rem)] w-[calc(100%-1rem)] max-w-xl rounded-xl border bg-surface text-ink shadow-2xl backdrop:bg-terminal/50 sm:mt-[8vh] sm:max-h-[86vh]"
    >
      <div class="flex flex-col gap-3 p-4 pt-2.5">
        <div class="-mr-1.5 flex items-center gap-2">
          <h2 class="min-w-0 flex-1 font-semibold wrap-anywhere">{title}</h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

/** The row of buttons that ends a form. */
export function Actions({ children }: { children: ComponentChildren }): VNode {
  return <div class="flex flex-wrap justify-end gap-2 max-sm:*:flex-1">{children}</div>;
}
