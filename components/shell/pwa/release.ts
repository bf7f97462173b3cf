// Notices that the daemon has been upgraded, and loads the page anew.

const LOOK_AGAIN_MS = 2000;

/** A release serves only its own scripts, so this one's being gone is the sign. */
export async function reloadIfOutdated(): Promise<void> {
  const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (response?.status === 404) reloadWhenHarmless();
}

/** The composer's draft survives a reload. Whatever else is half typed would not. */
function reloadWhenHarmless(): void {
  const boxes = document.querySelectorAll<HTMLTextAreaElement>("textarea:not(#prompt, .xterm *), input:focus");
  if (document.querySelector("dialog[open]") || [...boxes].some(({ value }) => value)) {
    setTimeout(reloadWhenHarmless, LOOK_AGAIN_MS);
  } else location.reload();
}
