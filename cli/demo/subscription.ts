// The scripted model's subscription. Claude Code heeds it only when it is signed in with a token, and has no API key.

const HOUR_SECONDS = 3600;

export class Subscription {
  /** When the five-hour window that was used up last resets, in epoch milliseconds. */
  resetsAt = 0;
  readonly #startedAt = Math.floor(Date.now() / 1000);
  readonly #prompts = new Set<string>();

  get isUsedUp(): boolean {
    return Date.now() < this.resetsAt;
  }

  /** What each reply says of the two windows. */
  get headers(): Record<string, string> {
    const { isUsedUp } = this;
    const reset = isUsedUp ? this.resetsAt / 1000 : this.#startedAt + 5 * HOUR_SECONDS;
    const facts = {
      "status": isUsedUp ? "rejected" : "allowed",
      "representative-claim": "five_hour",
      "reset": reset,
      "5h-reset": reset,
      "5h-utilization": isUsedUp ? 1 : 0.42,
      "7d-reset": this.#startedAt + 7 * 24 * HOUR_SECONDS,
      "7d-utilization": 0.17,
    };
    return Object.fromEntries(
      Object.entries(facts).map(([name, it]) => [`anthropic-ratelimit-unified-${name}`, `${it}`]),
    );
  }

  /** One prompt does so only once, so that it succeeds when it is tried again. */
  useUp(prompt: string, seconds = 60): void {
    if (this.#prompts.has(prompt)) return;
    this.#prompts.add(prompt);
    this.resetsAt = Math.ceil(Date.now() / 1000 + seconds) * 1000;
  }
}
