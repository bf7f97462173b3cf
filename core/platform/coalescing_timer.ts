// Runs a task when asked to, at the earliest time asked for, and never twice at once.

export class CoalescingTimer implements Disposable {
  readonly #task: () => Promise<void>;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #due = Infinity;
  #running = false;
  #disposed = false;

  /** `task` must not reject. If it still needs a later run, it asks for that again. */
  constructor(task: () => Promise<void>) {
    this.#task = task;
  }

  get isRunning(): boolean {
    return this.#running;
  }

  set(afterMs: number): void {
    const due = Date.now() + afterMs;
    if (due >= this.#due) return;
    this.#due = due;
    this.#arm();
  }

  [Symbol.dispose](): void {
    this.#disposed = true;
    clearTimeout(this.#timer);
  }

  #arm(): void {
    clearTimeout(this.#timer);
    if (this.#running || this.#disposed || this.#due === Infinity) return;
    this.#timer = setTimeout(async () => {
      [this.#due, this.#running] = [Infinity, true];
      await this.#task();
      this.#running = false;
      this.#arm();
    }, Math.max(0, this.#due - Date.now()));
  }
}
