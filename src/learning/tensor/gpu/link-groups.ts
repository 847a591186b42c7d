import type { Queue } from "./queue.js";

/**
 * Links in the feed. First comes a pair for each target: where its links start, counted from `place`, and its row.
 * One more pair says where they all end. Then comes a pair for each link: its number, and its source's row.
 */
export interface LinkGroups {
  readonly place: number;
  /** The number of different targets. */
  readonly count: number;
}

/** The most words that one link adds. */
export const WORDS_PER_LINK: number = 4;

/** First each row's number of links, and then the place of its next one. It is kept, since new memory is slow. */
let places = new Uint32Array();

/** Sorts links by target and keeps their order within each, so that one thread can add up a row as a processor would. */
export function groupLinks(queue: Queue, targets: Uint32Array, sources: Uint32Array): LinkGroups {
  const links = targets.length;
  let lowest = targets[0];
  let highest = lowest;
  for (let link = 1; link < links; link++) {
    lowest = Math.min(lowest, targets[link]);
    highest = Math.max(highest, targets[link]);
  }
  const rows = highest - lowest + 1;
  if (places.length < rows) places = new Uint32Array(2 * rows);
  const own = places.fill(0, 0, rows);
  let count = 0;
  for (let link = 0; link < links; link++) if (own[targets[link] - lowest]++ === 0) count++;

  const place = queue.reserve(2 * (count + 1 + links));
  const { feed } = queue;
  let next = 2 * (count + 1);
  for (let row = 0, entry = place; row < rows; row++) {
    const size = own[row];
    if (size === 0) continue;
    feed[entry++] = next;
    feed[entry++] = lowest + row;
    own[row] = place + next;
    next += 2 * size;
  }
  feed[place + 2 * count] = next;
  for (let link = 0; link < links; link++) {
    const at = own[targets[link] - lowest];
    own[targets[link] - lowest] = at + 2;
    feed[at] = link;
    feed[at + 1] = sources[link];
  }
  return { place, count };
}
