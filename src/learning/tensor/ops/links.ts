import type { Block } from "../arena.js";
import type { Engine } from "../engine.js";
import type { LinkList } from "../row-form.js";
import { recorded, type Tape } from "../tape.js";
import { expectLength, expectShape, type Tensor } from "../tensor.js";

/** Kernels do not check indices, so every one is checked on its way in. */
export function checkedIndex(what: string, index: number, bound: number): number {
  if (index >>> 0 !== index || index >= bound)
    throw new RangeError(`${what} ${index} is outside the ${bound} there are`);
  return index;
}

/** A sparse matrix in an engine's memory. Build it once per batch; it lasts until the scope ends. */
export class Links {
  readonly count: number;
  readonly inputRows: number;
  readonly outputRows: number;
  readonly slotCount: number;
  readonly sources: Block;
  readonly targets: Block;
  readonly weights: Block | undefined;

  constructor(
    engine: Engine,
    readonly list: LinkList,
  ) {
    const { inputRows, outputRows, sources, targets, weights, slots, slotCount = 1 } = list;
    const { arena } = engine;
    const count = sources.length;
    expectLength("link targets", targets, count);
    if (slots) expectLength("link slots", slots, count);
    this.count = count;
    this.inputRows = inputRows;
    this.outputRows = outputRows;
    this.slotCount = slotCount;
    this.sources = arena.allocate(count);
    this.targets = arena.allocate(count);
    const from = arena.indices(this.sources.address, count);
    const to = arena.indices(this.targets.address, count);
    for (let link = 0; link < count; link++) {
      from[link] = checkedIndex("Source row", sources[link], inputRows);
      const slot = slots ? checkedIndex("Slot or edge type", slots[link], slotCount) : 0;
      to[link] = checkedIndex("Target row", targets[link], outputRows) * slotCount + slot;
    }
    if (weights) {
      expectLength("link weights", weights, count);
      this.weights = arena.allocate(count);
      arena.floats(this.weights.address, count).set(weights);
    }
  }
}

/**
 * Sums rows of x along links, each times its entry in the column `mask`, if there is one.
 *
 * LRP and DeepLIFT hold the mask fixed. The "gradient" that they leave on a watched mask of ones is the
 * attribution that passed along each link, added up over every use of the mask.
 */
export function propagate(x: Tensor, links: Links, mask?: Tensor): Tensor {
  const { engine, columns: width } = x;
  const { kernels } = engine;
  const { count } = links;
  expectShape("propagate", x, links.inputRows, width);
  const [sources, targets, fixed] = [links.sources.address, links.targets.address, links.weights?.address ?? 0];
  if (mask) expectShape("An edge mask", mask, count, 1);
  let weights = mask?.address ?? fixed;
  if (mask && fixed) {
    weights = engine.arena.allocate(count).address;
    kernels.multiply(weights, mask.address, fixed, count, 1, false);
  }
  const y = engine.zeros(links.outputRows, links.slotCount * width);
  kernels.gatherScatter(y.address, x.address, width, targets, sources, weights, count);
  if (!mask) engine.tape?.describe(y, { inputs: [x], linksFrom: () => links.list });

  return recorded(y, [x, mask], (dy, tape) => {
    if (tape.wants(x)) kernels.gatherScatter(tape.sink(x).address, dy.address, width, sources, targets, weights, count);
    if (mask && tape.wants(mask)) {
      const sent = tape.rule === "deeplift" ? difference(tape, x) : x;
      kernels.linkDots(tape.sink(mask).address, dy.address, sent.address, width, targets, sources, fixed, count);
    }
  });
}

function difference(tape: Tape, x: Tensor): Tensor {
  const out = tape.scratch(x.rows, x.columns);
  x.engine.kernels.addBlock(out.address, 0, x.address, 0, 1, x.size, 1, false);
  x.engine.kernels.addBlock(out.address, 0, tape.referenceOf(x).address, 0, 1, x.size, -1, true);
  return out;
}

/** 0, 1, ... up to, and not including, `count`. */
export function range(count: number): Int32Array {
  const values = new Int32Array(count);
  for (let at = 0; at < count; at++) values[at] = at;
  return values;
}

/** The given rows of x, in the given order. Rows may repeat. */
export function gatherRows(x: Tensor, rows: ArrayLike<number>): Tensor {
  const list = { inputRows: x.rows, outputRows: rows.length, sources: rows, targets: range(rows.length) };
  return propagate(x, new Links(x.engine, list));
}

/** A single row repeated `count` times. */
export function repeatRow(row: Tensor, count: number): Tensor {
  expectShape("repeatRow", row, 1, row.columns);
  return gatherRows(row, new Int32Array(count));
}
