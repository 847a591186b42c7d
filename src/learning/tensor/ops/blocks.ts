// Operations that copy, scale and add rectangles. They are linear, so one backward rule serves for all three.
import type { LinkList, RowForm } from "../row-form.js";
import { recorded } from "../tape.js";
import { expectShape, type Tensor } from "../tensor.js";
import { range } from "./links.js";

/** A rectangle of `source` and its place in the result. Offsets count elements. */
interface Piece {
  source: Tensor;
  from: number;
  to: number;
  rows: number;
  columns: number;
  factor: number;
  /** Whether an earlier piece has already written there. */
  overlaps: boolean;
}

function whole(source: Tensor, changes: Partial<Piece> = {}): Piece {
  return { source, from: 0, to: 0, rows: source.rows, columns: source.columns, factor: 1, overlaps: false, ...changes };
}

/** A whole tensor as one long row, which spares narrow tensors a partial vector on every row. */
function flat(source: Tensor, changes: Partial<Piece> = {}): Piece {
  return whole(source, { rows: 1, columns: source.size, ...changes });
}

function assemble(rows: number, columns: number, pieces: readonly Piece[], form?: RowForm): Tensor {
  const { engine } = pieces[0].source;
  const { kernels } = engine;
  const y = engine.empty(rows, columns);
  for (const { source, from, to, factor, overlaps, ...size } of pieces) {
    kernels.addBlock(
      y.address + to * 4,
      columns,
      source.address + from * 4,
      source.columns,
      size.rows,
      size.columns,
      factor,
      overlaps,
    );
  }
  if (form) engine.tape?.describe(y, form);
  return recorded(
    y,
    pieces.map((piece) => piece.source),
    (dy, tape) => {
      for (const { source, from, to, factor, ...size } of pieces) {
        if (!tape.wants(source)) continue;
        kernels.addBlock(
          tape.sink(source).address + from * 4,
          source.columns,
          dy.address + to * 4,
          columns,
          size.rows,
          size.columns,
          factor,
          true,
        );
      }
    },
  );
}

/** a + factor b. */
export function add(a: Tensor, b: Tensor, factor: number = 1): Tensor {
  expectShape("add", b, a.rows, a.columns);
  const form: RowForm = { inputs: [a, b], apply: (first, second) => add(first, second, factor) };
  return assemble(a.rows, a.columns, [flat(a), flat(b, { factor, overlaps: true })], form);
}

export function subtract(a: Tensor, b: Tensor): Tensor {
  return add(a, b, -1);
}

export function scale(x: Tensor, factor: number): Tensor {
  return assemble(x.rows, x.columns, [flat(x, { factor })], { inputs: [x], apply: (some) => scale(some, factor) });
}

/** The same values, row by row, in another shape. */
export function reshape(x: Tensor, rows: number, columns: number): Tensor {
  if (rows * columns !== x.size) throw new RangeError(`Cannot reshape ${x.shape} to ${rows} x ${columns}`);
  return assemble(rows, columns, [flat(x)]);
}

export function concatColumns(parts: readonly Tensor[]): Tensor {
  let columns = 0;
  const pieces = parts.map((part) => {
    expectShape("concatColumns", part, parts[0].rows, part.columns);
    columns += part.columns;
    return whole(part, { to: columns - part.columns });
  });
  return assemble(parts[0].rows, columns, pieces, { inputs: parts, apply: (...some) => concatColumns(some) });
}

export function concatRows(parts: readonly Tensor[]): Tensor {
  let rows = 0;
  const pieces = parts.map((part) => {
    expectShape("concatRows", part, part.rows, parts[0].columns);
    rows += part.rows;
    return flat(part, { to: (rows - part.rows) * part.columns });
  });
  const linksFrom = (at: number): LinkList => {
    const sources = range(parts[at].rows);
    const first = parts.slice(0, at).reduce((sum, part) => sum + part.rows, 0);
    return { inputRows: sources.length, outputRows: rows, sources, targets: sources.map((row) => first + row) };
  };
  return assemble(rows, parts[0].columns, pieces, { inputs: parts, linksFrom });
}

function expectRange(start: number, end: number, length: number): void {
  if (!(Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start <= end && end <= length)) {
    throw new RangeError(`Cannot slice ${start} to ${end} out of ${length}`);
  }
}

/** The columns from `start` up to, and not including, `end`. */
export function sliceColumns(x: Tensor, start: number, end: number): Tensor {
  expectRange(start, end, x.columns);
  const form: RowForm = { inputs: [x], apply: (some) => sliceColumns(some, start, end) };
  return assemble(x.rows, end - start, [whole(x, { from: start, columns: end - start })], form);
}

export function sliceRows(x: Tensor, start: number, end: number): Tensor {
  expectRange(start, end, x.rows);
  return assemble(end - start, x.columns, [flat(x, { from: start * x.columns, columns: (end - start) * x.columns })]);
}

/** `count` tensors of equal width. */
export function splitColumns(x: Tensor, count: number): Tensor[] {
  const width = x.columns / count;
  return Array.from({ length: count }, (_, part) => sliceColumns(x, part * width, (part + 1) * width));
}

/** Adds columns of zeros on the right, up to `width`. */
export function padColumns(x: Tensor, width: number): Tensor {
  if (x.columns > width) throw new RangeError(`Cannot pad ${x.shape} to ${width} columns`);
  return x.columns === width ? x : concatColumns([x, x.engine.zeros(x.rows, width - x.columns)]);
}
