import { mulAdd, put, sumLanes, take } from "./lanes";

export function gatherScatter(
  out: usize,
  x: usize,
  width: usize,
  targets: usize,
  sources: usize,
  weights: usize,
  count: usize,
): void {
  const bytes = width * 4;
  for (let link: usize = 0, end = count * 4; link < end; link += 4) {
    const to = out + load<u32>(targets + link) * bytes;
    const from = x + load<u32>(sources + link) * bytes;
    const weight = f32x4.splat(weights ? load<f32>(weights + link) : 1);
    for (let at: usize = 0; at < bytes; at += 16)
      put(to + at, mulAdd(weight, v128.load(from + at), v128.load(to + at)), bytes - at);
  }
}

export function linkDots(
  out: usize,
  y: usize,
  x: usize,
  width: usize,
  targets: usize,
  sources: usize,
  weights: usize,
  count: usize,
): void {
  const bytes = width * 4;
  for (let link: usize = 0, end = count * 4; link < end; link += 4) {
    const to = y + load<u32>(targets + link) * bytes;
    const from = x + load<u32>(sources + link) * bytes;
    let sum = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16)
      sum = mulAdd(take(to + at, bytes - at), take(from + at, bytes - at), sum);
    const weight: f32 = weights ? load<f32>(weights + link) : 1;
    store<f32>(out + link, load<f32>(out + link) + weight * sumLanes(sum));
  }
}
