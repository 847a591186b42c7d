import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "../../../src/base/errors.js";
import { decodeSafetensors, encodeSafetensors } from "../../../src/learning/tensor/index.js";

const sample = encodeSafetensors({
  tensors: new Map([
    ["a", { shape: [2, 1], data: Float32Array.of(1, 2) }],
    ["b", { shape: [1], data: Float32Array.of(3) }],
  ]),
  metadata: { version: "1" },
});

function file(header: unknown, body: number[]): Uint8Array {
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.from([text.length, 0, 0, 0, 0, 0, 0, 0, ...text, ...body]);
}

test("tensors and metadata survive a round trip at any alignment", () => {
  const tensor = fc.float32Array({ noNaN: true }).map((data) => ({ shape: [1, data.length], data }));
  const name = fc.string({ unit: "grapheme" });
  fc.assert(
    fc.property(fc.array(fc.tuple(name, tensor)), fc.dictionary(name, name), fc.nat(3), (entries, metadata, shift) => {
      const stored = { tensors: new Map(entries), metadata };
      const bytes = Buffer.concat([Buffer.alloc(shift), encodeSafetensors(stored)]).subarray(shift);
      expect(decodeSafetensors(bytes)).toEqual(stored);
    }),
  );
});

test("a file laid out by hand is read as little-endian floats", () => {
  const { tensors } = decodeSafetensors(
    file({ x: { dtype: "F32", shape: [], data_offsets: [0, 4] } }, [0, 0, 0xc0, 0x3f]),
  );
  expect(tensors.get("x")).toEqual({ shape: [], data: Float32Array.of(1.5) });
});

test("every truncation is a user error", () => {
  for (let length = 0; length < sample.length; length++)
    expect(() => decodeSafetensors(sample.subarray(0, length))).toThrow(UserError);
});

test("a changed byte either still decodes or is a one-line user error", () => {
  const property = fc.property(fc.nat(sample.length - 1), fc.nat(255), (at, byte) => {
    try {
      decodeSafetensors(sample.with(at, byte));
    } catch (error) {
      return error instanceof UserError && !error.message.includes("\n");
    }
    return true;
  });
  fc.assert(property, { numRuns: 2000 });
});

const one = { dtype: "F32", shape: [1], data_offsets: [0, 4] };
test.each([
  [null, /not a JSON object/],
  [{ __metadata__: { version: 1 } }, /metadata/],
  [{ x: { ...one, shape: [-1] } }, /no valid shape/],
  [{ x: { ...one, dtype: "F16" } }, /not of type F32/],
  [{ x: { ...one, shape: [2] } }, /does not fill/],
  [{ x: one, y: one }, /overlap/],
  [{}, /bytes after/],
])("the header %j is refused with its cause", (header, cause) => {
  expect(() => decodeSafetensors(file(header, [0, 0, 0, 0]), "m.safetensors")).toThrow(cause);
});
