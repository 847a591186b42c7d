import { expLess, mulAdd, put, sigmoid, sigmoidSlope, tanh, tanhSlope } from "./lanes";

// The same numbers as `Activation` in src/learning/tensor/kernels.ts.
const RELU = 0;
const TANH = 1;
const SIGMOID = 2;

export function fill(out: usize, count: usize, value: f32): void {
  const lanes = f32x4.splat(value);
  for (let at: usize = 0, end = count * 4; at < end; at += 16) put(out + at, lanes, end - at);
}

export function addBlock(
  out: usize,
  outStride: usize,
  x: usize,
  xStride: usize,
  rows: usize,
  columns: usize,
  factor: f32,
  accumulate: bool,
): void {
  const factors = f32x4.splat(factor);
  const end = columns * 4;
  for (let row: usize = 0; row < rows; row++, out += outStride * 4, x += xStride * 4) {
    for (let at: usize = 0; at < end; at += 16) {
      const scaled = f32x4.mul(factors, v128.load(x + at));
      put(out + at, accumulate ? f32x4.add(v128.load(out + at), scaled) : scaled, end - at);
    }
  }
}

export function multiply(out: usize, a: usize, b: usize, count: usize, factor: f32, accumulate: bool): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0, end = count * 4; at < end; at += 16) {
    const product = f32x4.mul(factors, f32x4.mul(v128.load(a + at), v128.load(b + at)));
    put(out + at, accumulate ? f32x4.add(v128.load(out + at), product) : product, end - at);
  }
}

export function activate(kind: i32, out: usize, x: usize, count: usize): void {
  for (let at: usize = 0, end = count * 4; at < end; at += 16) {
    let value = v128.load(x + at);
    if (kind === RELU) value = f32x4.pmax(value, f32x4.splat(0));
    else if (kind === TANH) value = tanh(value);
    else if (kind === SIGMOID) value = sigmoid(value);
    else value = expLess(value, 0);
    put(out + at, value, end - at);
  }
}

export function activateGradient(kind: i32, dx: usize, dy: usize, y: usize, count: usize): void {
  for (let at: usize = 0, end = count * 4; at < end; at += 16) {
    let slope = v128.load(y + at);
    if (kind === RELU) slope = v128.and(f32x4.gt(slope, f32x4.splat(0)), f32x4.splat(1));
    else if (kind === TANH) slope = tanhSlope(slope);
    else if (kind === SIGMOID) slope = sigmoidSlope(slope);
    put(dx + at, mulAdd(slope, v128.load(dy + at), v128.load(dx + at)), end - at);
  }
}

/** Each element is decided by a hash of its index and the seed, so the backward pass can repeat the choice. */
export function dropout(out: usize, x: usize, count: usize, rate: f32, seed: i32): void {
  const threshold = i32x4.splat(i32(rate * 16777216));
  const scale = f32x4.splat(1 / (1 - rate));
  let index = i32x4(0, 1, 2, 3);
  for (let at: usize = 0, end = count * 4; at < end; at += 16, index = i32x4.add(index, i32x4.splat(4))) {
    let hash = i32x4.add(i32x4.mul(index, i32x4.splat(0x61c88647)), i32x4.splat(seed));
    hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 16)), i32x4.splat(0x21f0aaad));
    hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), i32x4.splat(0x735a2d97));
    const kept = v128.and(i32x4.ge_s(i32x4.shr_u(hash, 8), threshold), scale);
    put(out + at, mulAdd(kept, v128.load(x + at), v128.load(out + at)), end - at);
  }
}
