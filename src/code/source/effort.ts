import { LimitError } from "./limits.js";

/** A step is about one read or write of a value. */
const STEPS_FOR_ANY_FUNCTION = 10_000_000;
const STEPS_PER_TOKEN = 100;

/** Bounds one pass over a function by its length. It counts steps and not time, so every machine skips the same code. */
export class Effort {
  private left: number;

  constructor(tokens: number) {
    this.left = STEPS_FOR_ANY_FUNCTION + STEPS_PER_TOKEN * tokens;
  }

  get isSpent(): boolean {
    return this.left < 0;
  }

  spend(steps: number): void {
    this.left -= steps;
    if (this.isSpent) throw new LimitError("its data flow is too tangled to analyse");
  }
}
