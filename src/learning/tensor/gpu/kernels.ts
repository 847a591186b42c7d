import type { Address, Kernels } from "../kernels.js";
import { groupLinks, type LinkGroups, WORDS_PER_LINK } from "./link-groups.js";
import { DeviceMirror } from "./mirror.js";
import { SLAB, TILE } from "./product-shader.js";
import { FEED_WORDS, SCRATCH, SCRATCH_WORDS } from "./protocol.js";
import type { Queue } from "./queue.js";
import { MOST_LOOPING_TEAMS } from "./schedule.js";
import { COLUMN_LANES, DOT_LANES } from "./shaders.js";
import { THREADS } from "./wgsl.js";

/** A deep product is shared out in parts of about this depth. */
const PART_DEPTH = 256;
const LINKS_AT_ONCE = FEED_WORDS / WORDS_PER_LINK / 2;

/** Grouped links, and what they were made from. */
interface Supplied {
  readonly groups: LinkGroups;
  readonly targets: Address;
  readonly sources: Address;
  readonly count: number;
  readonly sourcesEdition: object;
  readonly lap: number;
}

/** Kernels that queue commands for the device. Only `sumSquares` waits for it. */
export function gpuKernels(queue: Queue, memory: WebAssembly.Memory): Kernels {
  const mirror = new DeviceMirror(queue, memory);
  const supplied = new WeakMap<object, Supplied>();

  /** Declares a result, and says whether the shader is to add to it. */
  function result(out: Address, count: number, accumulate: boolean): boolean {
    if (accumulate) return mirror.addsTo(out, count);
    mirror.writes(out, count);
    return false;
  }

  /** Every round of message passing uses the same links, so they are grouped and sent once. */
  function groupsOf(targets: Address, sources: Address, count: number): LinkGroups {
    const [to, from] = [mirror.indices(targets, count), mirror.indices(sources, count)];
    const last = supplied.get(to.edition);
    const isSame = last?.targets === targets && last.sources === sources && last.count === count;
    if (isSame && last.sourcesEdition === from.edition && last.lap === queue.lap) return last.groups;
    const groups = groupLinks(queue, to.values, from.values);
    supplied.set(to.edition, { groups, targets, sources, count, sourcesEdition: from.edition, lap: queue.lap });
    return groups;
  }

  /** Threads run in no order, so values that overlap their destination go by way of the scratch buffer. */
  function moveDown(out: Address, x: Address, count: number): void {
    for (let done = 0; done < count; done += SCRATCH_WORDS) {
      const part = Math.min(SCRATCH_WORDS, count - done);
      const start = queue.scratch(part);
      mirror.run("setAside", part, [part, start, mirror.reads(x, count) + done]);
      mirror.run("addParts", part, [part, mirror.changes(out) + done, start, 1, false]);
    }
  }

  return {
    mirror,
    fill: (out, count, value) => mirror.fill(out, count, value),

    gemm(c, a, b, m, n, k, transposeA, transposeB, bias, accumulate) {
      if (m * n === 0) return;
      const tiles = Math.ceil(m / TILE) * Math.ceil(n / TILE);
      // A weight's gradient is small and deep, so its depth is shared out. A forward product must not depend on m.
      const wanted = Math.min(k / PART_DEPTH, MOST_LOOPING_TEAMS / tiles, SCRATCH_WORDS / (m * n));
      const parts = transposeA && !bias ? Math.max(1, Math.floor(wanted)) : 1;
      const partDepth = Math.ceil(k / parts / SLAB) * SLAB;
      const out = parts > 1 ? queue.scratch(parts * m * n) : c / 4;
      const operands = [mirror.reads(a), mirror.reads(b), m, n, k, transposeA, transposeB];
      const start = accumulate ? 0 : mirror.reads(bias);
      const adds = result(c, m * n, accumulate);
      mirror.run("product", tiles * parts * THREADS, [out, ...operands, start, adds, parts, partDepth]);
      if (parts > 1) mirror.run("addParts", m * n, [m * n, mirror.changes(c), out, parts, adds]);
    },

    addBlock(out, outStride, x, xStride, rows, columns, factor, accumulate) {
      const count = rows * columns;
      if (count === 0) return;
      const isCopy = rows === 1 && factor === 1 && !accumulate;
      if (isCopy && x >= out && x < out + count * 4) return moveDown(out, x, count);
      const from = mirror.reads(x, (rows - 1) * xStride + columns);
      if (outStride === 0 && rows > 1) {
        return mirror.run("addRows", columns * COLUMN_LANES, [
          mirror.changes(out),
          from,
          xStride,
          rows,
          columns,
          factor,
        ]);
      }
      const isDense = rows === 1 || outStride === columns;
      if (!isDense) mirror.changes(out);
      const adds = isDense ? result(out, count, accumulate) : accumulate;
      mirror.run("addBlock", count, [count, out / 4, outStride, from, xStride, columns, adds, factor]);
    },

    multiply(out, a, b, count, factor, accumulate) {
      const operands = [count, out / 4, mirror.reads(a), mirror.reads(b)];
      mirror.run("multiply", count, [...operands, result(out, count, accumulate), factor]);
    },

    activate(kind, out, x, count) {
      const from = mirror.reads(x);
      mirror.run("activate", count, [count, kind, mirror.writes(out, count), from]);
    },

    activateGradient(kind, dx, dy, y, count) {
      const operands = [count, kind, dx / 4, mirror.reads(dy), mirror.reads(y)];
      mirror.run("activateGradient", count, [...operands, mirror.addsTo(dx, count)]);
    },

    dropout(out, x, count, rate, seed) {
      mirror.run("dropout", count, [count, out / 4, mirror.reads(x), seed, mirror.addsTo(out, count), rate]);
    },

    gatherScatter(out, x, width, targets, sources, weights, count) {
      for (let done = 0; width > 0 && done < count; done += LINKS_AT_ONCE) {
        const operands = [mirror.changes(out), mirror.reads(x), weights && mirror.reads(weights) + done];
        // Last, since an upload may start the feed's next lap.
        const groups = groupsOf(targets + done * 4, sources + done * 4, Math.min(LINKS_AT_ONCE, count - done));
        mirror.run("gatherScatter", groups.count * width, [groups.count * width, width, groups.place, ...operands]);
      }
    },

    linkDots(out, y, x, width, targets, sources, weights, count) {
      if (count === 0) return;
      const links = [targets, sources, weights].map((address) => mirror.reads(address));
      const operands = [count, mirror.changes(out), mirror.reads(y), mirror.reads(x), width];
      mirror.run("linkDots", count * DOT_LANES, [...operands, ...links]);
    },

    windowMax(out, x, width, starts, ends, windows) {
      const count = windows * width;
      const inputs = [mirror.reads(x), width, mirror.reads(starts), mirror.reads(ends)];
      mirror.run("windowMax", count, [count, mirror.writes(out, count), ...inputs]);
    },

    windowMaxGradient(dx, shares, dy, x, y, rows, width, starts, ends, windows) {
      const [outputs, inputs] = [windows * width, rows * width];
      const run = (): number[] => [mirror.reads(x), mirror.reads(y), width, mirror.reads(starts), mirror.reads(ends)];
      mirror.run("winnersShares", outputs, [outputs, mirror.writes(shares, outputs), mirror.reads(dy), ...run()]);
      const operands = [inputs, dx / 4, mirror.reads(shares), ...run(), windows];
      mirror.run("collectShares", inputs, [...operands, mirror.addsTo(dx, inputs)]);
    },

    gru(out, input, hidden, state, rows, width) {
      const count = rows * width;
      const inputs = [input, hidden, state].map((address) => mirror.reads(address));
      mirror.run("gru", count, [count, mirror.writes(out, count), ...inputs, width]);
    },

    gruGradient(dInput, dHidden, dState, dOut, input, hidden, state, rows, width) {
      const count = rows * width;
      const inputs = [dOut, input, hidden, state].map((address) => mirror.reads(address));
      const outputs = [mirror.writes(dInput, 3 * count), mirror.writes(dHidden, 3 * count), dState / 4];
      mirror.run("gruGradient", count, [count, ...outputs, ...inputs, width, mirror.addsTo(dState, count)]);
    },

    sumSquares(x, count) {
      const sums = new Float32Array(Math.min(MOST_LOOPING_TEAMS, Math.ceil(count / THREADS)));
      const start = queue.scratch(sums.length);
      mirror.run("sumSquares", sums.length * THREADS, [count, mirror.reads(x, count), start]);
      queue.read(SCRATCH, start, new Uint32Array(sums.buffer));
      return sums.reduce((total, sum) => total + sum, 0);
    },

    adam(values, gradients, means, squares, count, gradientScale, l2, shrink, beta1, beta2, stepSize, epsilon) {
      const operands = [mirror.changes(values, count), mirror.reads(gradients, count)];
      const state = [mirror.changes(means), mirror.changes(squares)];
      const rates = [gradientScale, l2, shrink, 1 - beta1, 1 - beta2, stepSize, epsilon];
      mirror.run("adam", count, [count, ...operands, ...state, ...rates]);
      // The host now prepares the next batch.
      queue.flush();
    },
  };
}
