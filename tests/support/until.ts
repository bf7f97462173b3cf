// Waiting for an event, with a deadline that says what never happened.

/** Generous, because it is reached only by a failing test. Shorten it for a run in which many are expected to fail. */
export const DEADLINE_MS = 1000 * (Number(Deno.env.get("TEST_DEADLINE_SECONDS")) || 60);

/** Resolves with the first truthy result of `check`, which runs now and at each of `event`. */
export function until<T>(
  what: string | (() => string),
  event: { on(listener: () => void): () => void },
  check: () => T | Promise<T>,
  deadlineMs: number = DEADLINE_MS,
): Promise<Exclude<T, false | null | undefined>> {
  const { promise, resolve, reject } = Promise.withResolvers<Exclude<T, false | null | undefined>>();
  // Made here, so that its stack names the test's line.
  const timeout = new Error();
  const timer = setTimeout(() => {
    timeout.message = `Timed out waiting for ${typeof what === "string" ? what : what()}`;
    reject(timeout);
  }, deadlineMs);
  const look = () => Promise.try(check).then((result) => result && resolve(result as never), reject);
  const stop = event.on(look);
  look();
  return promise.finally(() => {
    stop();
    clearTimeout(timer);
  });
}
