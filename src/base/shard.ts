import { UserError } from "./errors.js";

/** One of `count` parts of a job. `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export function parseShard(text: string): Shard {
  const [, index, count] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? [];
  return checkShard({ index: Number(index), count: Number(count) }, text);
}

export function checkShard(shard: Shard, text: string = `${shard.index}/${shard.count}`): Shard {
  const { index, count } = shard;
  if (Number.isSafeInteger(index) && Number.isSafeInteger(count) && index >= 1 && index <= count) return shard;
  throw new UserError(`a shard is I/N with I from 1 to N, such as 2/4, not "${text}"`);
}

/** Deals items out in turn. Every shard must list them all, finished or not, in the same order. */
export function shareOf<Item>(items: readonly Item[], shard: Shard | undefined): Item[] {
  return items.filter((_, at) => !shard || at % shard.count === shard.index - 1);
}
