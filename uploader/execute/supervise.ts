import type { Exit } from "./executor.ts";

/** How long a killed program or its container gets to go away. */
export const CLEAN_UP_SECONDS = 15;

export interface Running {
  /** Gives the exit status once all output has been passed on. */
  ended: Promise<number>;
  kill(): Promise<unknown>;
}

/** Waits for a program. At its timeout or an interrupt it is killed, and after a deadline it is given up on. */
export async function supervise(
  running: Running,
  limits: { timeoutSeconds: number; signal: AbortSignal; cleanUpSeconds?: number },
): Promise<Exit> {
  const outcome = await within(running.ended, limits.timeoutSeconds, limits.signal);
  if (outcome) return { code: outcome.value, killedFor: null, stuck: false };
  const killedFor = limits.signal.aborted ? "interrupt" : "timeout";
  // The kill fails where the program has just ended by itself, and may never answer where the driver hangs.
  running.kill().catch(() => undefined);
  const last = await within(running.ended, limits.cleanUpSeconds ?? CLEAN_UP_SECONDS);
  // It finished by itself just before the kill.
  if (last?.value === 0 && killedFor === "timeout") return { code: 0, killedFor: null, stuck: false };
  return { code: last?.value ?? null, killedFor, stuck: last === undefined };
}

/**
 * The promise's value, or undefined where the time or the signal came first. Time is counted a second at a time, so
 * that a pause of this process, as by Ctrl-Z, does not run it out.
 */
export function within<Value>(
  promise: Promise<Value>,
  seconds: number,
  signal?: AbortSignal,
): Promise<{ value: Value } | undefined> {
  return new Promise((resolve, reject) => {
    const settle = (outcome?: { value: Value }): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(outcome);
    };
    const giveUp = (): void => settle();
    let timer: NodeJS.Timeout | undefined;
    const countDown = (left: number): void => {
      timer = setTimeout(left > 1 ? () => countDown(left - 1) : giveUp, Math.min(left, 1) * 1000);
    };
    countDown(signal?.aborted ? 0 : seconds);
    signal?.addEventListener("abort", giveUp);
    promise.then(
      (value) => settle({ value }),
      (error: unknown) => {
        reject(error);
        settle();
      },
    );
  });
}
