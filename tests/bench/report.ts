// Samples, and the Markdown tables that they are printed as.

export interface Figure {
  name: string;
  unit: string;
  samples: number[];
  /** The same measure of other programs, by their name. */
  rivals?: Record<string, number[]>;
  must?: Target;
  aim?: Target;
}

export interface Target {
  text: string;
  holds(value: number): boolean;
}

/** How much slower to launch, and larger when idle, Arboretum may be than its first release. */
export const MOST_GROWTH = 1.15;

export const atMost = (limit: number): Target => ({ text: `≤ ${round(limit)}`, holds: (value) => value <= limit });
export const atLeast = (limit: number): Target => ({ text: `≥ ${round(limit)}`, holds: (value) => value >= limit });

export function quantile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1]!;
}

export const median = (samples: number[]): number => quantile(samples, 0.5);

export async function repeat<T>(count: number, take: (index: number) => Promise<T>): Promise<T[]> {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await take(index));
  return results;
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function missesMust({ must, samples }: Figure): boolean {
  return must !== undefined && !must.holds(median(samples));
}

export function figureTable(figures: Figure[]): string {
  const rivals = [...new Set(figures.flatMap(({ rivals = {} }) => Object.keys(rivals)))];
  return table(
    ["Measure", "Arboretum", ...rivals, "Must", "Aim"],
    figures.map(({ name, unit, samples, must, aim, ...figure }) => [
      `${name}, ${unit}`,
      ...[samples, ...rivals.map((rival) => figure.rivals?.[rival])].map((each) => each ? spread(each) : ""),
      ...[must, aim].map((target) =>
        target ? `${target.text} ${target.holds(median(samples)) ? "met" : "MISSED"}` : ""
      ),
    ]),
  );
}

/** Takes the same measures at two sizes, and shows by what factor each one grew. */
export async function growthTable(
  what: string,
  sizes: [number, number],
  measure: (size: number) => Promise<Record<string, number>>,
): Promise<string> {
  const [usual, large] = [await measure(sizes[0]), await measure(sizes[1])];
  return table(
    ["Measure", ...sizes.map((size) => `${size} ${what}`), "Growth"],
    Object.entries(usual).map((
      [name, from],
    ) => [name, round(from), round(large[name]!), from > 0 ? `${round(large[name]! / from)}×` : ""]),
  );
}

function spread(samples: number[]): string {
  const range = samples.length > 1 ? ` (${round(Math.min(...samples))}–${round(Math.max(...samples))})` : "";
  return round(median(samples)) + range;
}

function round(value: number): string {
  return value >= 10 ? value.toFixed(0) : value.toPrecision(2);
}

function table(head: string[], rows: string[][]): string {
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]!.length)));
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
