// Each kernel's contract is in ../kernels.ts. None uses atomics, so a result repeats bit for bit.
import { Activation } from "../kernels.js";
import { PRODUCT, PRODUCT_DECLARATIONS } from "./product-shader.js";
import { programOf, type Shader, THREADS } from "./wgsl.js";

/** How many threads share one sum, in the shaders that add up a column and that multiply two rows. */
export const COLUMN_LANES: number = 32;
export const DOT_LANES: number = 16;

/** Each thread's `sum` goes in, and then the first of every `count` threads, `step` apart, has their total. */
function pooled(count: number, step: number): string {
  return `
    partial[lane] = sum;
    workgroupBarrier();
    if (lane / ${step} % ${count} != 0) { return; }
    for (var other = 1u; other < ${count}; other++) { sum += partial[lane + other * ${step}]; }`;
}

/** Runs for each of `count` elements, with its number as `thread`. */
function each(integers: readonly string[], floats: readonly string[], body: string): Shader {
  const loop = `for (var thread = team * ${THREADS} + lane; thread < count; thread += teams * ${THREADS})`;
  return { integers: ["count", ...integers], floats, body: `${loop} { ${body} }`, loops: true };
}

/**
 * A thread for each column of each row that links lead to. `groups` is where the feed has them, as `groupLinks` lays
 * them out. `visit` runs for each link to `own`, with its number as `link` and its source's element as `other`.
 */
function eachTarget(integers: readonly string[], before: string, visit: string, after: string): Shader {
  return each(
    ["width", "groups", ...integers],
    [],
    `let entry = groups + thread / width * 2;
    let column = thread % width;
    let own = feed[entry + 1] * width + column;
    ${before}
    for (var at = groups + feed[entry]; at < groups + feed[entry + 2]; at += 2) {
      let link = feed[at];
      let other = feed[at + 1] * width + column;
      ${visit}
    }
    ${after}`,
  );
}

const GATES = `
  let first = thread + thread / width * 2 * width;
  let second = first + width;
  let third = second + width;
  let reset = sigmoid(load(input + first) + load(hidden + first));
  let update = sigmoid(load(input + second) + load(hidden + second));
  let recalled = load(hidden + third);
  let candidate = hyperbolicTangent(fma(reset, recalled, load(input + third)));`;

const TABLE = {
  product: PRODUCT,
  addParts: each(
    ["out", "start", "parts", "accumulate"],
    [],
    `var sum = 0.0;
    for (var part = 0u; part < parts; part++) { sum += bitcast<f32>(scratch[start + part * count + thread]); }
    put(out + thread, sum, accumulate);`,
  ),

  receive: each(["out", "start"], [], "memory[out + thread] = feed[start + thread];"),
  setAside: each(["start", "x"], [], "scratch[start + thread] = memory[x + thread];"),
  fill: each(["out"], ["value"], "store(out + thread, value);"),
  addBlock: each(
    ["out", "outStride", "x", "xStride", "columns", "accumulate"],
    ["factor"],
    `let row = thread / columns;
    let column = thread % columns;
    put(out + row * outStride + column, factor * load(x + row * xStride + column), accumulate);`,
  ),
  addRows: {
    integers: ["out", "x", "xStride", "rows", "columns"],
    floats: ["factor"],
    body: `
      const WIDE = ${THREADS / COLUMN_LANES}u;
      let column = team * WIDE + lane % WIDE;
      var sum = 0.0;
      if (column < columns) {
        for (var row = lane / WIDE; row < rows; row += ${COLUMN_LANES}) { sum += load(x + row * xStride + column); }
      }
      ${pooled(COLUMN_LANES, THREADS / COLUMN_LANES)}
      if (column < columns) { put(out + column, factor * sum, 1); }`,
  },
  multiply: each(
    ["out", "a", "b", "accumulate"],
    ["factor"],
    "put(out + thread, factor * (load(a + thread) * load(b + thread)), accumulate);",
  ),
  activate: each(
    ["kind", "out", "x"],
    [],
    `var value = load(x + thread);
    switch (kind) {
      case ${Activation.relu}: { value = select(max(value, 0), value, isNan(value)); }
      case ${Activation.tanh}: { value = hyperbolicTangent(value); }
      case ${Activation.sigmoid}: { value = sigmoid(value); }
      default: { value = expLess(value, 0); }
    }
    store(out + thread, value);`,
  ),
  activateGradient: each(
    ["kind", "dx", "dy", "y", "accumulate"],
    [],
    `var slope = load(y + thread);
    switch (kind) {
      case ${Activation.relu}: { slope = f32(slope > 0); }
      case ${Activation.tanh}: { slope = 1 - slope * slope; }
      case ${Activation.sigmoid}: { slope *= 1 - slope; }
      default: {}
    }
    put(dx + thread, slope * load(dy + thread), accumulate);`,
  ),
  // The same hash as in kernels/elementwise.ts, so that all back ends drop the same elements.
  dropout: each(
    ["out", "x", "seed", "accumulate"],
    ["rate"],
    `var hash = thread * 0x61c88647 + seed;
    hash = (hash ^ (hash >> 16)) * 0x21f0aaad;
    hash = (hash ^ (hash >> 15)) * 0x735a2d97;
    let kept = select(0, 1 / (1 - rate), (hash >> 8) >= u32(rate * 16777216));
    put(out + thread, kept * load(x + thread), accumulate);`,
  ),

  gatherScatter: eachTarget(
    ["out", "x", "weights"],
    "var sum = load(out + own);",
    "sum = fma(weightOf(weights, link), load(x + other), sum);",
    "store(out + own, sum);",
  ),
  linkDots: {
    integers: ["count", "out", "y", "x", "width", "targets", "sources", "weights"],
    body: `
      let link = team * ${THREADS / DOT_LANES} + lane / ${DOT_LANES};
      var sum = 0.0;
      if (link < count) {
        let ofY = y + memory[targets + link] * width;
        let ofX = x + memory[sources + link] * width;
        for (var at = lane % ${DOT_LANES}; at < width; at += ${DOT_LANES}) {
          sum = fma(load(ofY + at), load(ofX + at), sum);
        }
      }
      ${pooled(DOT_LANES, 1)}
      if (link < count) { put(out + link, weightOf(weights, link) * sum, 1); }`,
  },
  windowMax: each(
    ["out", "x", "width", "starts", "ends"],
    [],
    `let start = memory[starts + thread / width];
    var best = 0.0;
    for (var row = start; row < memory[ends + thread / width]; row++) {
      let value = load(x + row * width + thread % width);
      if (row == start || isNan(value) || (!isNan(best) && value > best)) { best = value; }
    }
    store(out + thread, best);`,
  ),
  // Windows may overlap, so first each works out a winner's share, and then each row collects from its windows.
  winnersShares: each(
    ["shares", "dy", "x", "y", "width", "starts", "ends"],
    [],
    `var ties = 0.0;
    for (var row = memory[starts + thread / width]; row < memory[ends + thread / width]; row++) {
      ties += f32(load(x + row * width + thread % width) == load(y + thread));
    }
    store(shares + thread, load(dy + thread) / max(ties, 1));`,
  ),
  collectShares: each(
    ["dx", "shares", "x", "y", "width", "starts", "ends", "windows", "accumulate"],
    [],
    `let row = thread / width;
    var window = 0u;
    for (var past = windows; window < past;) {
      let middle = (window + past) / 2;
      if (memory[ends + middle] <= row) { window = middle + 1; } else { past = middle; }
    }
    var sum = 0.0;
    for (; window < windows && memory[starts + window] <= row; window++) {
      let at = window * width + thread % width;
      if (load(x + thread) == load(y + at)) { sum += load(shares + at); }
    }
    put(dx + thread, sum, accumulate);`,
  ),

  gru: each(
    ["out", "input", "hidden", "state", "width"],
    [],
    `${GATES}
    store(out + thread, fma(update, load(state + thread) - candidate, candidate));`,
  ),
  gruGradient: each(
    ["dInput", "dHidden", "dState", "dOut", "input", "hidden", "state", "width", "accumulate"],
    [],
    `${GATES}
    let upstream = load(dOut + thread);
    let kept = upstream * update;
    let dCandidate = (upstream - kept) * (1 - candidate * candidate);
    let dReset = dCandidate * recalled * reset * (1 - reset);
    let dUpdate = upstream * (load(state + thread) - candidate) * update * (1 - update);
    store(dInput + first, dReset);
    store(dHidden + first, dReset);
    store(dInput + second, dUpdate);
    store(dHidden + second, dUpdate);
    store(dInput + third, dCandidate);
    store(dHidden + third, dCandidate * reset);
    put(dState + thread, kept, accumulate);`,
  ),

  // Each workgroup leaves its sum in the scratch buffer.
  sumSquares: {
    integers: ["count", "x", "start"],
    loops: true,
    body: `
      var sum = 0.0;
      for (var at = team * ${THREADS} + lane; at < count; at += teams * ${THREADS}) {
        sum = fma(load(x + at), load(x + at), sum);
      }
      ${pooled(THREADS, 1)}
      scratch[start + team] = bitcast<u32>(sum);`,
  },
  adam: each(
    ["values", "gradients", "means", "squares"],
    ["gradientScale", "l2", "shrink", "newMean", "newSquare", "stepSize", "epsilon"],
    `let value = load(values + thread);
    let gradient = gradientScale * load(gradients + thread) + l2 * value;
    let mean = flush(mix(load(means + thread), gradient, newMean));
    let square = flush(mix(load(squares + thread), gradient * gradient, newSquare));
    store(means + thread, mean);
    store(squares + thread, square);
    store(values + thread, flush(shrink * value - stepSize * mean / (sqrt(square) + epsilon)));`,
  ),
} satisfies Record<string, Shader>;

export type ShaderName = keyof typeof TABLE;

export const SHADERS: Readonly<Record<ShaderName, Shader>> = TABLE;
/** A shader's number is its place here. */
export const SHADER_NAMES: readonly ShaderName[] = Object.keys(TABLE) as ShaderName[];

export const PROGRAM: string = programOf(
  SHADERS,
  `${PRODUCT_DECLARATIONS}
  var<workgroup> partial: array<f32, ${THREADS}>;
  // Weights made here may be run by the wasm back end, which is very slow on subnormal numbers.
  fn flush(value: f32) -> f32 { return select(value, 0, abs(value) < 1e-30); }`,
);
