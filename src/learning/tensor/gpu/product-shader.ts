import type { Shader } from "./wgsl.js";

/** A workgroup makes a square of this many rows and columns of the product, and each thread four by four of them. */
export const TILE: number = 64;
/** How much of the depth is in the workgroup's memory at once. */
export const SLAB: number = 16;

/** One more than a slab's row has quads, so that threads which store down a column use different banks. */
const PITCH = TILE / 4 + 1;

function repeat(count: number, line: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => line(at)).join("\n");
}

export const PRODUCT_DECLARATIONS: string = `
  var<workgroup> aSlab: array<vec4f, ${SLAB * PITCH}>;
  var<workgroup> bSlab: array<vec4f, ${SLAB * PITCH}>;`;

/** The code with which each thread brings four of an operand's rows or columns, at one depth, to the workgroup. */
function operand(name: string, size: string, first: string, runsAlongDepth: string): Record<string, string> {
  return {
    // Neighbouring threads read neighbouring addresses, whichever way the operand is stored.
    start: `
      let ${name}Depth = select(down, across, ${runsAlongDepth});
      let ${name}Quad = select(across, down, ${runsAlongDepth});
      let ${name}Step = select(${size}, 1, ${runsAlongDepth});
      let ${name}Four = min(${first} + 4 * ${name}Quad + vec4u(0, 1, 2, 3), vec4u(${size} - 1));
      let ${name}Places = ${name} + ${name}Four * select(1, k, ${runsAlongDepth});
      var ${name}Next = vec4f();`,
    fetch: `
      ${name}Next = vec4f();
      if (done + ${name}Depth < end) {
        let at = ${name}Places + (done + ${name}Depth) * ${name}Step;
        ${name}Next = vec4f(load(at.x), load(at.y), load(at.z), load(at.w));
      }`,
    share: `${name}Slab[${name}Depth * ${PITCH} + ${name}Quad] = ${name}Next;`,
  };
}

const [A, B] = [operand("a", "m", "top", "transposeA == 0"), operand("b", "n", "left", "transposeB != 0")];

/**
 * Every element adds its products one by one in order of depth. With several `parts`, each takes `partDepth` of the
 * depth and leaves its own product in the scratch buffer, from `c` on.
 */
export const PRODUCT: Shader = {
  integers: ["c", "a", "b", "m", "n", "k", "transposeA", "transposeB", "bias", "accumulate", "parts", "partDepth"],
  body: `
    let wide = (n + ${TILE - 1}) / ${TILE};
    let tiles = teams / parts;
    let part = team / tiles;
    let top = team % tiles / wide * ${TILE};
    let left = team % wide * ${TILE};
    let across = lane % 16;
    let down = lane / 16;
    var done = part * partDepth;
    let end = min(k, done + partDepth);
    ${A.start}${B.start}
    ${repeat(4, (row) => `var sums${row} = vec4f();`)}
    ${A.fetch}${B.fetch}
    while (done < end) {
      ${A.share}${B.share}
      workgroupBarrier();
      // The next slab is on its way while this one is multiplied.
      done += ${SLAB};
      ${A.fetch}${B.fetch}
      ${repeat(
        SLAB,
        (depth) => `{
          let rows = aSlab[${depth * PITCH} + down];
          let columns = bSlab[${depth * PITCH} + across];
          ${repeat(4, (row) => `sums${row} = fma(vec4f(rows[${row}]), columns, sums${row});`)}
        }`,
      )}
      workgroupBarrier();
    }

    let row = top + 4 * down;
    let column = left + 4 * across;
    if (row >= m || column >= n) { return; }
    let four = min(column + vec4u(0, 1, 2, 3), vec4u(n - 1));
    // All loads come before the stores, which they would otherwise wait for.
    if (parts == 1 && (bias | accumulate) != 0) {
      ${repeat(
        4,
        (at) => `{
          let start = four + select(c + min(row + ${at}, m - 1) * n, bias, bias != 0);
          sums${at} += vec4f(load(start.x), load(start.y), load(start.z), load(start.w));
        }`,
      )}
    }
    ${repeat(16, (at) => {
      const [down, across] = [at >> 2, at % 4];
      return `if (row + ${down} < m && column + ${across} < n) {
        let at = c + (part * m + row + ${down}) * n + column + ${across};
        let value = bitcast<u32>(sums${down}[${across}]);
        if (parts == 1) { memory[at] = value; } else { scratch[at] = value; }
      }`;
    })}`,
};
