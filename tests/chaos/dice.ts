// Random choices that a seed decides.

import { createHash } from "node:crypto";

export class Dice {
  #rolls = 0;

  constructor(readonly seed: string) {}

  /** Dice of their own for one actor, whose choices then do not depend on how the others' fall between them. */
  for(name: string): Dice {
    return new Dice(`${this.seed}/${name}`);
  }

  below(bound: number): number {
    return createHash("sha256").update(`${this.seed}#${this.#rolls++}`).digest().readUInt32LE() % Math.ceil(bound);
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }
}
