import { mulAdd, put, take } from "./lanes";

/** Rarely used weights decay into subnormal numbers, which processors handle very slowly. */
function flush(value: v128): v128 {
  return v128.andnot(value, f32x4.lt(f32x4.abs(value), f32x4.splat(1e-30)));
}

export function sumSquares(x: usize, count: usize): f64 {
  let sum = f64x2.splat(0);
  for (let at: usize = 0, end = count * 4; at < end; at += 16) {
    const value = take(x + at, end - at);
    const low = f64x2.promote_low_f32x4(value);
    const high = f64x2.promote_low_f32x4(v128.shuffle<f32>(value, value, 2, 3, 0, 1));
    sum = f64x2.add(sum, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
  }
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

export function adam(
  values: usize,
  gradients: usize,
  means: usize,
  squares: usize,
  count: usize,
  gradientScale: f32,
  l2: f32,
  shrink: f32,
  beta1: f64,
  beta2: f64,
  stepSize: f32,
  epsilon: f32,
): void {
  const keepMean = f32x4.splat(f32(beta1));
  const keepSquare = f32x4.splat(f32(beta2));
  const newMean = f32x4.splat(f32(1 - beta1));
  const newSquare = f32x4.splat(f32(1 - beta2));
  for (let at: usize = 0, end = count * 4; at < end; at += 16) {
    const value = v128.load(values + at);
    const gradient = mulAdd(f32x4.splat(l2), value, f32x4.mul(f32x4.splat(gradientScale), v128.load(gradients + at)));
    const mean = flush(mulAdd(keepMean, v128.load(means + at), f32x4.mul(newMean, gradient)));
    const square = flush(
      mulAdd(keepSquare, v128.load(squares + at), f32x4.mul(newSquare, f32x4.mul(gradient, gradient))),
    );
    const move = f32x4.div(f32x4.mul(f32x4.splat(stepSize), mean), f32x4.add(f32x4.sqrt(square), f32x4.splat(epsilon)));
    put(means + at, mean, end - at);
    put(squares + at, square, end - at);
    put(values + at, flush(f32x4.sub(f32x4.mul(f32x4.splat(shrink), value), move)), end - at);
  }
}
