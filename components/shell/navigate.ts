// Going to another page, which the session page does without a load when it is another session.

/** Cancel it to handle the address in place. Its `detail` is the path. */
export const NAVIGATE_EVENT = "arboretum:navigate";

/** True when the page itself took the address. */
export function offerNavigation(path: string): boolean {
  return !dispatchEvent(new CustomEvent(NAVIGATE_EVENT, { detail: path, cancelable: true }));
}

export function navigate(path: string): void {
  if (!offerNavigation(path)) location.assign(path);
}
