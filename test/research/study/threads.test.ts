import { expect, test } from "vitest";
import { threadShares } from "../../../src/research/study/prepare.js";

test.each([
  [8, 2, [4, 4]],
  [8, 3, [3, 3, 2]],
  [2, 4, [1, 1, 1, 1]],
])("%i threads go to %i models as %j", (threads, models, shares) => {
  expect(threadShares(threads, models)).toEqual(shares);
});
