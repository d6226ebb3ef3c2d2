import { setTimeout } from "node:timers/promises";

/** Only a failure ever takes this long, so it can be generous to a loaded machine. */
export const patience = 120_000;

/** Repeats the step until it does not throw, and returns its result. */
export async function eventually<T>(step: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await setTimeout(100);
  }
}
