// Form controls.

import type {
  ComponentChildren,
  InputHTMLAttributes,
  SelectHTMLAttributes,
  TextareaHTMLAttributes,
  VNode,
} from "preact";

const CONTROL = "min-h-8 w-full min-w-0 rounded-md border bg-surface px-2.5 py-1.5 text-sm font-normal text-ink " +
  "text-ellipsis -outline-offset-1 placeholder:text-muted disabled:opacity-60 touch:min-h-11 touch:py-2 touch:text-base";

/** For paths, branches and codes, which a phone must not "correct". */
export const VERBATIM = { autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: false } as const;

export function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <div class="flex min-w-0 flex-col gap-1">
      <label class="flex flex-col gap-1.5 text-sm font-medium">{label}{children}</label>
      {hint && <p class="text-xs text-muted">{hint}</p>}
    </div>
  );
}

export function TextInput({ class: extra = "", ...props }: InputHTMLAttributes<HTMLInputElement>): VNode {
  return <input {...props} class={`${CONTROL} ${extra}`} />;
}

export function TextArea({ class: extra = "", ...props }: TextareaHTMLAttributes<HTMLTextAreaElement>): VNode {
  return <textarea {...props} class={`${CONTROL} ${extra}`} />;
}

export function Select({ class: extra = "", ...props }: SelectHTMLAttributes<HTMLSelectElement>): VNode {
  return <select {...props} class={`${CONTROL} ${extra}`} />;
}

/** A checkbox, or a radio button with `type="radio"`. The whole row is its target. */
export function Choice({ children, class: extra = "", ...props }: InputHTMLAttributes<HTMLInputElement>): VNode {
  return (
    <label class={`flex min-h-8 cursor-pointer items-center gap-2.5 text-sm touch:min-h-11 ${extra}`}>
      <input type="checkbox" {...props} class="size-4 shrink-0" />
      <span class="min-w-0">{children}</span>
    </label>
  );
}
