// Whether keys are meant as text. They still are after a text box has vanished under the user's hands.

const TEXT_BOXES = "textarea, select, input:not([type=checkbox], [type=radio])";

/** The text box that the user was last in, until they do something that ends typing. */
let lastBox: Element | undefined;

function isTextBox(target: EventTarget | null): target is Element {
  return target instanceof Element && target.matches(TEXT_BOXES);
}

export function isTyping({ target }: Event): boolean {
  return isTextBox(target) || (lastBox !== undefined && !isUsable(lastBox));
}

function isUsable(box: Element): boolean {
  return box.getClientRects().length > 0 && !box.matches(":disabled");
}

function enterBox({ target }: Event): void {
  if (isTextBox(target)) lastBox = target;
}

function leaveBox(event: Event): void {
  const key = event instanceof KeyboardEvent ? event.key : undefined;
  // Enter may submit the box. If it only adds a line, the `input` event follows.
  const submits = key === "Enter" && lastBox && isUsable(lastBox);
  if (key === undefined || key === "Escape" || key === "Tab" || submits) lastBox = undefined;
}

if (globalThis.document) {
  for (const type of ["focusin", "input"]) addEventListener(type, enterBox, { capture: true });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, leaveBox, { capture: true });
}
