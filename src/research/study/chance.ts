/** The expected Dice of a set of `picks` statements with as many drawn at random from `size`. */
export function chanceDice(size: number, picks: number): number {
  return picks / size;
}

/** The chance of each number of hits, from 0 up, when `picks` of `size` statements are drawn and `marked` are wanted. */
function hitChances(size: number, marked: number, picks: number): number[] {
  let chances = [1];
  for (let drawn = 0; drawn < picks; drawn++) {
    const next = new Array<number>(drawn + 2).fill(0);
    for (const [hits, chance] of chances.entries()) {
      const hit = (marked - hits) / (size - drawn);
      next[hits] += chance * (1 - hit);
      next[hits + 1] += chance * hit;
    }
    chances = next;
  }
  return chances;
}

export function chanceAccuracy(size: number, marked: number, picks: number): number {
  return 1 - hitChances(size, marked, picks)[0];
}

export function chanceIou(size: number, marked: number, picks: number): number {
  return hitChances(size, marked, picks).reduce(
    (sum, chance, hits) => (hits > marked ? sum : sum + (chance * hits) / (marked + picks - hits)),
    0,
  );
}
