import { mulAdd, put, take } from "./lanes";

// A strip of this depth fits the first-level cache, and a block of this many elements the second.
const MOST_DEPTH: usize = 320;
const MOST_ELEMENTS: usize = 131072;
const MOST_COLUMNS: usize = 768;
// Scratch space, inside the first megabyte, which the arena leaves to the kernels.
const ZEROS: usize = 1024;
const EDGE_TILE: usize = ZEROS + MOST_COLUMNS * 4;
const STRIP: usize = EDGE_TILE + 128;
const PACKED: usize = STRIP + MOST_DEPTH * 64;

/** Lays a block of B out as panels of 8 columns, zero-padded, so that a tile reads it in order. Steps are in bytes. */
function pack(b: usize, depthStep: usize, depth: usize, columns: usize): void {
  const bytes = columns * 4;
  for (let k: usize = 0; k < depth; k++, b += depthStep) {
    for (let at: usize = 0, out = PACKED + k * 32; at < bytes; at += 32, out += depth * 32) {
      v128.store(out, take(b + at, bytes - at));
      v128.store(out, at + 16 < bytes ? take(b + at + 16, bytes - at - 16) : f32x4.splat(0), 16);
    }
  }
}

/** The same for a B that is stored transposed. */
function packTransposed(b: usize, columnStep: usize, depth: usize, columns: usize): void {
  for (let column: usize = 0; column < ((columns + 7) & ~7); column++, b += columnStep) {
    const out = PACKED + (column & ~7) * depth * 4 + (column & 7) * 4;
    for (let k: usize = 0; k < depth; k++) store<f32>(out + k * 32, column < columns ? load<f32>(b + k * 4) : 0);
  }
}

/**
 * Lays four rows of A out column by column, each element in all lanes of a vector: V8 needs a register for every offset
 * of a load that spreads its value. Rows past `rows` repeat the last one.
 */
function packStrip(a: usize, rowStep: usize, depthStep: usize, rows: usize, depth: usize): void {
  const second = min<usize>(1, rows - 1) * rowStep;
  const third = min<usize>(2, rows - 1) * rowStep;
  const fourth = min<usize>(3, rows - 1) * rowStep;
  for (let out = STRIP; out < STRIP + depth * 64; out += 64, a += depthStep) {
    v128.store(out, v128.load32_splat(a));
    v128.store(out, v128.load32_splat(a + second), 16);
    v128.store(out, v128.load32_splat(a + third), 32);
    v128.store(out, v128.load32_splat(a + fourth), 48);
  }
}

/**
 * A 4 x 8 tile: start + the packed strip times a panel. Every element adds its products one by one in order of
 * depth, so its value depends neither on its place in the tile nor on the blocking.
 */
function tile(panel: usize, depth: usize, start: usize, startStep: usize, c: usize, cStep: usize): void {
  let left0 = v128.load(start);
  let right0 = v128.load(start, 16);
  let left1 = v128.load(start + startStep);
  let right1 = v128.load(start + startStep, 16);
  let left2 = v128.load(start + 2 * startStep);
  let right2 = v128.load(start + 2 * startStep, 16);
  let left3 = v128.load(start + 3 * startStep);
  let right3 = v128.load(start + 3 * startStep, 16);
  let a = STRIP;
  let todo = i32(depth);
  let left: v128;
  let right: v128;
  let factor: v128;
  // Written out four times, as the processor has no slots to spare for counting. Without the tests between the four,
  // V8 would do all their loads first and run out of registers.
  if (todo > 0) {
    do {
      left = v128.load(panel);
      right = v128.load(panel, 16);
      factor = v128.load(a);
      left0 = mulAdd(factor, left, left0);
      right0 = mulAdd(factor, right, right0);
      factor = v128.load(a, 16);
      left1 = mulAdd(factor, left, left1);
      right1 = mulAdd(factor, right, right1);
      factor = v128.load(a, 32);
      left2 = mulAdd(factor, left, left2);
      right2 = mulAdd(factor, right, right2);
      factor = v128.load(a, 48);
      left3 = mulAdd(factor, left, left3);
      right3 = mulAdd(factor, right, right3);
      if (todo === 1) break;
      left = v128.load(panel, 32);
      right = v128.load(panel, 48);
      factor = v128.load(a, 64);
      left0 = mulAdd(factor, left, left0);
      right0 = mulAdd(factor, right, right0);
      factor = v128.load(a, 80);
      left1 = mulAdd(factor, left, left1);
      right1 = mulAdd(factor, right, right1);
      factor = v128.load(a, 96);
      left2 = mulAdd(factor, left, left2);
      right2 = mulAdd(factor, right, right2);
      factor = v128.load(a, 112);
      left3 = mulAdd(factor, left, left3);
      right3 = mulAdd(factor, right, right3);
      if (todo === 2) break;
      left = v128.load(panel, 64);
      right = v128.load(panel, 80);
      factor = v128.load(a, 128);
      left0 = mulAdd(factor, left, left0);
      right0 = mulAdd(factor, right, right0);
      factor = v128.load(a, 144);
      left1 = mulAdd(factor, left, left1);
      right1 = mulAdd(factor, right, right1);
      factor = v128.load(a, 160);
      left2 = mulAdd(factor, left, left2);
      right2 = mulAdd(factor, right, right2);
      factor = v128.load(a, 176);
      left3 = mulAdd(factor, left, left3);
      right3 = mulAdd(factor, right, right3);
      if (todo === 3) break;
      left = v128.load(panel, 96);
      right = v128.load(panel, 112);
      factor = v128.load(a, 192);
      left0 = mulAdd(factor, left, left0);
      right0 = mulAdd(factor, right, right0);
      factor = v128.load(a, 208);
      left1 = mulAdd(factor, left, left1);
      right1 = mulAdd(factor, right, right1);
      factor = v128.load(a, 224);
      left2 = mulAdd(factor, left, left2);
      right2 = mulAdd(factor, right, right2);
      factor = v128.load(a, 240);
      left3 = mulAdd(factor, left, left3);
      right3 = mulAdd(factor, right, right3);
      panel += 128;
      a += 256;
      todo -= 4;
    } while (todo > 0);
  }
  v128.store(c, left0);
  v128.store(c, right0, 16);
  v128.store(c + cStep, left1);
  v128.store(c + cStep, right1, 16);
  v128.store(c + 2 * cStep, left2);
  v128.store(c + 2 * cStep, right2, 16);
  v128.store(c + 3 * cStep, left3);
  v128.store(c + 3 * cStep, right3, 16);
}

/** The packed strip against the packed block. A tile that overhangs C is computed in scratch space. */
function strip(
  rows: usize,
  columns: usize,
  depth: usize,
  start: usize,
  startStep: usize,
  c: usize,
  cStep: usize,
): void {
  for (let first: usize = 0; first < columns; first += 8) {
    const panel = PACKED + first * depth * 4;
    const bytes = min<usize>(8, columns - first) * 4;
    const from = start + first * 4;
    const to = c + first * 4;
    if (rows === 4 && bytes === 32) {
      tile(panel, depth, from, startStep, to, cStep);
      continue;
    }
    for (let row: usize = 0; row < 4; row++) {
      for (let at: usize = 0; at < 32; at += 16) {
        const inside = row < rows && at < bytes;
        v128.store(EDGE_TILE + row * 32 + at, inside ? take(from + row * startStep + at, bytes - at) : f32x4.splat(0));
      }
    }
    tile(panel, depth, EDGE_TILE, 32, EDGE_TILE, 32);
    for (let row: usize = 0; row < rows; row++) {
      for (let at: usize = 0; at < bytes; at += 16)
        put(to + row * cStep + at, v128.load(EDGE_TILE + row * 32 + at), bytes - at);
    }
  }
}

/** The size of the fewest equal parts of `total` that are no larger than `most`. */
function evenPart(total: usize, most: usize): usize {
  const parts = max<usize>(1, (total + most - 1) / most);
  return max<usize>(1, (total + parts - 1) / parts);
}

export function gemm(
  c: usize,
  a: usize,
  b: usize,
  m: usize,
  n: usize,
  k: usize,
  transposeA: bool,
  transposeB: bool,
  bias: usize,
  accumulate: bool,
): void {
  const aRow: usize = transposeA ? 4 : k * 4;
  const aDepth: usize = transposeA ? m * 4 : 4;
  const depthBlock = evenPart(k, MOST_DEPTH);
  const columnBlock = (evenPart(n, min(MOST_COLUMNS, MOST_ELEMENTS / depthBlock)) + 7) & ~7;
  for (let column: usize = 0; column < n; column += columnBlock) {
    const columns = min(columnBlock, n - column);
    const initial = bias ? bias + column * 4 : ZEROS;
    for (let done: usize = 0; done === 0 || done < k; done += depthBlock) {
      const depth = min(depthBlock, k - done);
      const resume = accumulate || done > 0;
      if (transposeB) packTransposed(b + (column * k + done) * 4, k * 4, depth, columns);
      else pack(b + (done * n + column) * 4, n * 4, depth, columns);
      for (let row: usize = 0; row < m; row += 4) {
        const out = c + (row * n + column) * 4;
        const rows = min<usize>(4, m - row);
        packStrip(a + row * aRow + done * aDepth, aRow, aDepth, rows, depth);
        strip(rows, columns, depth, resume ? out : initial, resume ? n * 4 : 0, out, n * 4);
      }
    }
  }
}
