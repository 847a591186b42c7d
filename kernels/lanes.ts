// The end of a row goes through the same vector arithmetic as the rest, and only the store is partial.
// Loads may therefore read up to 12 bytes past a tensor, which the arena allows for.

/** Stores the first `bytes` bytes of a vector, or all of it when `bytes` is 16 or more. */
export function put(address: usize, value: v128, bytes: usize): void {
  if (bytes >= 16) {
    v128.store(address, value);
  } else {
    v128.store32_lane(address, value, 0);
    if (bytes >= 8) v128.store32_lane(address + 4, value, 1);
    if (bytes >= 12) v128.store32_lane(address + 8, value, 2);
  }
}

/** Loads a vector with the lanes past `bytes` set to zero. */
export function take(address: usize, bytes: usize): v128 {
  const value = v128.load(address);
  if (bytes >= 16) return value;
  return v128.and(value, i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(i32(bytes))));
}

/** One instruction and one rounding, where the processor and Node have it. */
export function mulAdd(a: v128, b: v128, sum: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f32x4.relaxed_madd(a, b, sum);
  return f32x4.add(f32x4.mul(a, b), sum);
}

export function sumLanes(value: v128): f32 {
  const low = f32x4.extract_lane(value, 0) + f32x4.extract_lane(value, 1);
  return low + (f32x4.extract_lane(value, 2) + f32x4.extract_lane(value, 3));
}

/**
 * exp(x) - less, where `less` is 0 or 1. With x = n ln 2 + r, this is 2^n (exp(r) - 1) + (2^n - less),
 * which keeps its relative accuracy near zero in both cases. NaN stays NaN.
 */
export function expLess(input: v128, less: f32): v128 {
  const x = f32x4.pmin(f32x4.pmax(input, f32x4.splat(-87)), f32x4.splat(87));
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits, here with the exponent's bias of 127.
  const magic = f32x4.splat(12583039);
  const shifted = mulAdd(x, f32x4.splat(f32(Math.LOG2E)), magic);
  const n = f32x4.sub(shifted, magic);
  const r = mulAdd(n, f32x4.splat(2.1219444e-4), mulAdd(n, f32x4.splat(-0.693359375), x));
  let series = mulAdd(r, f32x4.splat(1.0 / 720), f32x4.splat(1.0 / 120));
  series = mulAdd(r, series, f32x4.splat(1.0 / 24));
  series = mulAdd(r, series, f32x4.splat(1.0 / 6));
  series = mulAdd(r, series, f32x4.splat(0.5));
  series = mulAdd(f32x4.mul(r, r), series, r);
  const power = i32x4.shl(shifted, 23);
  return mulAdd(power, series, f32x4.sub(power, f32x4.splat(less)));
}

export function sigmoid(x: v128): v128 {
  const one = f32x4.splat(1);
  return f32x4.div(one, f32x4.add(one, expLess(f32x4.neg(x), 0)));
}

export function tanh(x: v128): v128 {
  const grown = expLess(f32x4.add(x, x), 1);
  return f32x4.div(grown, f32x4.add(grown, f32x4.splat(2)));
}

export function sigmoidSlope(y: v128): v128 {
  return f32x4.mul(y, f32x4.sub(f32x4.splat(1), y));
}

export function tanhSlope(y: v128): v128 {
  return f32x4.sub(f32x4.splat(1), f32x4.mul(y, y));
}
