/** Calls `visit` with the sign of each pair's difference in both lists. */
function eachPair(a: readonly number[], b: readonly number[], visit: (inA: number, inB: number) => void): void {
  for (let first = 0; first < a.length; first++) {
    for (let second = 0; second < first; second++)
      visit(Math.sign(a[first] - a[second]), Math.sign(b[first] - b[second]));
  }
}

/** Kendall's tau-b between two lists of scores, from −1 to 1. Undefined when either is constant. */
export function kendallTau(a: readonly number[], b: readonly number[]): number | undefined {
  let [agreement, untiedA, untiedB] = [0, 0, 0];
  eachPair(a, b, (inA, inB) => {
    agreement += inA * inB;
    untiedA += Math.abs(inA);
    untiedB += Math.abs(inB);
  });
  return untiedA > 0 && untiedB > 0 ? agreement / Math.sqrt(untiedA * untiedB) : undefined;
}

/** The share of pairs that two lists of scores order differently. A pair that only one of them ties counts a half. */
export function kendallDistance(a: readonly number[], b: readonly number[]): number {
  let discord = 0;
  eachPair(a, b, (inA, inB) => {
    discord += Math.abs(inA - inB) / 2;
  });
  return a.length < 2 ? 0 : discord / ((a.length * (a.length - 1)) / 2);
}
