// What changes on a screen by itself while it waits: spinners, clocks and progress.

const SPINNER = /^ *[·✢*✳✶✻✽](?= )|[⠁-⣿◐-◓]/gm;
const CLOCK = /\b\d+(:\d\d)+\b|(\b\d+(\.\d+)?( ?(ms|s|m|h|sec(ond)?s?|min(ute)?s?)\b|%|k? tokens\b) ?)+/g;
const DOTS = /\.{1,3} *$/gm;

/** The same text from one tick to the next. A bare number is kept: it may be what is asked about. */
export function withoutTicks(text: string): string {
  return text.replace(SPINNER, "*").replace(CLOCK, "#").replace(DOTS, "");
}
