import { UserError } from "../../base/errors.js";

export const TRANSFORM_COUNT: number = 15;

/** The transformations in the order in which they are applied, each once. */
export function orderTransforms(transforms: readonly number[]): number[] {
  for (const number of transforms) {
    if (!Number.isInteger(number) || number < 1 || number > TRANSFORM_COUNT)
      throw new UserError(`there is no transformation ${number}: they go from 1 to ${TRANSFORM_COUNT}`);
  }
  return [...new Set(transforms)].sort((a, b) => a - b);
}

/** Reads numbers and ranges, such as `1,3,5-7`. */
export function parseTransforms(text: string): number[] {
  return orderTransforms(
    text.split(",").flatMap((part) => {
      const match = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part);
      const [first, last] = [Number(match?.[1]), Number(match?.[2] ?? match?.[1])];
      if (!(first <= last)) throw new UserError(`"${part}" is not a number or a rising range, as in 1,3,5-7`);
      orderTransforms([first, last]);
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    }),
  );
}
