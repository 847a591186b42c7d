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

export function windowMax(out: usize, x: usize, width: usize, starts: usize, ends: usize, windows: usize): void {
  const bytes = width * 4;
  for (let window: usize = 0; window < windows; window++, out += bytes) {
    const first = x + load<u32>(starts + window * 4) * bytes;
    const end = x + load<u32>(ends + window * 4) * bytes;
    for (let at: usize = 0; at < bytes; at += 16) {
      let best = first < end ? v128.load(first + at) : f32x4.splat(0);
      for (let row = first + bytes; row < end; row += bytes) best = f32x4.max(best, v128.load(row + at));
      put(out + at, best, bytes - at);
    }
  }
}
