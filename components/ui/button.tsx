// Buttons, and links that look like them.

import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes, VNode } from "preact";

const VARIANTS = {
  primary: "bg-accent text-on-accent hover:opacity-90",
  secondary: "border bg-surface text-ink hover:bg-sunken",
  ghost: "text-muted hover:bg-sunken hover:text-ink",
  danger: "border bg-surface text-danger hover:bg-danger-soft",
};

export interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon" | "class"> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  /** Shows progress, and takes no second press. */
  busy?: boolean;
  /** Makes it a link. */
  href?: string;
  class?: string;
}

export function Button(props: ButtonProps): VNode {
  const { variant = "secondary", icon, busy, href, class: extra = "", children, disabled, ...rest } = props;
  const Icon = busy ? LoaderCircle : icon;
  const classes = "inline-flex min-h-8 min-w-8 items-center justify-center gap-1.5 rounded-md text-sm font-medium " +
    "transition-colors disabled:opacity-50 touch:min-h-11 touch:min-w-11 " +
    `${children ? "px-3 py-1" : "shrink-0"} ${VARIANTS[variant]} ${extra}`;
  const content = (
    <>
      {Icon && <Icon size={16} class={busy ? "animate-spin" : ""} />}
      {children}
    </>
  );
  if (href) return <a href={href} class={classes} aria-label={rest["aria-label"]} title={rest.title}>{content}</a>;
  return <button type="button" {...rest} class={classes} disabled={disabled || busy}>{content}</button>;
}

export function IconButton({ label, ...props }: ButtonProps & { icon: LucideIcon; label: string }): VNode {
  return <Button variant="ghost" aria-label={label} title={label} {...props} />;
}
