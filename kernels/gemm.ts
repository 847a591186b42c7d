import { mulAdd, put, take } from "./lanes";

const DEPTH_BLOCK: usize = 256;
const COLUMN_BLOCK: usize = 256;
// Scratch space, inside the first megabyte, which the arena leaves to the kernels.
const ZEROS: usize = 1024;
const EDGE_TILE: usize = 2048;
const STRIP: usize = 4096;
const PACKED: usize = STRIP + DEPTH_BLOCK * 16;

/** Lays a block of B out as panels of 8 columns, zero-padded, so that a tile reads it in order. Steps are in bytes. */
function pack(b: usize, depthStep: usize, columnStep: usize, depth: usize, columns: usize): void {
  let out = PACKED;
  for (let first: usize = 0; first < columns; first += 8) {
    const width = min<usize>(8, columns - first);
    let from = b + first * columnStep;
    for (let k: usize = 0; k < depth; k++, from += depthStep, out += 32) {
      if (width === 8 && columnStep === 4) {
        v128.store(out, v128.load(from));
        v128.store(out, v128.load(from, 16), 16);
      } else {
        for (let j: usize = 0; j < 8; j++) store<f32>(out + j * 4, j < width ? load<f32>(from + j * columnStep) : 0);
      }
    }
  }
}

/** Lays four rows of A out column by column. Rows past `rows` repeat the last one. */
function packStrip(a: usize, rowStep: usize, rows: usize, depth: usize): void {
  const second = min<usize>(1, rows - 1) * rowStep;
  const third = min<usize>(2, rows - 1) * rowStep;
  const fourth = min<usize>(3, rows - 1) * rowStep;
  for (let out = STRIP; out < STRIP + depth * 16; out += 64, a += 16) {
    const p = v128.load(a);
    const q = v128.load(a + second);
    const r = v128.load(a + third);
    const s = v128.load(a + fourth);
    const pqLow = v128.shuffle<f32>(p, q, 0, 4, 1, 5);
    const pqHigh = v128.shuffle<f32>(p, q, 2, 6, 3, 7);
    const rsLow = v128.shuffle<f32>(r, s, 0, 4, 1, 5);
    const rsHigh = v128.shuffle<f32>(r, s, 2, 6, 3, 7);
    v128.store(out, v128.shuffle<f64>(pqLow, rsLow, 0, 2));
    v128.store(out, v128.shuffle<f64>(pqLow, rsLow, 1, 3), 16);
    v128.store(out, v128.shuffle<f64>(pqHigh, rsHigh, 0, 2), 32);
    v128.store(out, v128.shuffle<f64>(pqHigh, rsHigh, 1, 3), 48);
  }
}

/** The same for an A that is stored transposed. Rows past `rows` are zero. */
function packTransposedStrip(a: usize, depthStep: usize, rows: usize, depth: usize): void {
  for (let out = STRIP; out < STRIP + depth * 16; out += 16, a += depthStep) v128.store(out, take(a, rows * 4));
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
  const end = panel + depth * 32;
  // V8 is faster with the test at the bottom, and runs out of registers if the loop is unrolled.
  if (depth > 0) {
    do {
      const left = v128.load(panel);
      const right = v128.load(panel, 16);
      let factor = v128.load32_splat(a);
      left0 = mulAdd(factor, left, left0);
      right0 = mulAdd(factor, right, right0);
      factor = v128.load32_splat(a, 4);
      left1 = mulAdd(factor, left, left1);
      right1 = mulAdd(factor, right, right1);
      factor = v128.load32_splat(a, 8);
      left2 = mulAdd(factor, left, left2);
      right2 = mulAdd(factor, right, right2);
      factor = v128.load32_splat(a, 12);
      left3 = mulAdd(factor, left, left3);
      right3 = mulAdd(factor, right, right3);
      panel += 32;
      a += 16;
    } while (panel < end);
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
  const bDepth: usize = transposeB ? 4 : n * 4;
  const bColumn: usize = transposeB ? k * 4 : 4;
  for (let column: usize = 0; column < n; column += COLUMN_BLOCK) {
    const columns = min(COLUMN_BLOCK, n - column);
    const initial = bias ? bias + column * 4 : ZEROS;
    for (let done: usize = 0; done === 0 || done < k; done += DEPTH_BLOCK) {
      const depth = min(DEPTH_BLOCK, k - done);
      const resume = accumulate || done > 0;
      pack(b + done * bDepth + column * bColumn, bDepth, bColumn, depth, columns);
      for (let row: usize = 0; row < m; row += 4) {
        const out = c + (row * n + column) * 4;
        const rows = min<usize>(4, m - row);
        const from = a + row * aRow + done * aDepth;
        if (transposeA) packTransposedStrip(from, aDepth, rows, depth);
        else packStrip(from, aRow, rows, depth);
        strip(rows, columns, depth, resume ? out : initial, resume ? n * 4 : 0, out, n * 4);
      }
    }
  }
}
