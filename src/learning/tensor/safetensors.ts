import { UserError } from "../../base/errors.js";

export interface StoredTensor {
  readonly shape: readonly number[];
  readonly data: Float32Array;
}

export interface Safetensors {
  readonly tensors: ReadonlyMap<string, StoredTensor>;
  readonly metadata: Readonly<Record<string, string>>;
}

const METADATA = "__metadata__";
const LENGTH_BYTES = 8;

/** The safetensors format: the header's length, a JSON header, then each tensor's bytes. */
export function encodeSafetensors({ tensors, metadata }: Safetensors): Uint8Array {
  const entries: [string, unknown][] = [[METADATA, metadata]];
  let end = 0;
  for (const [name, { shape, data }] of tensors) {
    if (name === METADATA) throw new RangeError(`A tensor cannot be named ${METADATA}`);
    if (elementCount(shape) !== data.length) throw new RangeError(`Tensor ${name} does not fill its shape`);
    entries.push([name, { dtype: "F32", shape, data_offsets: [end, end + data.byteLength] }]);
    end += data.byteLength;
  }
  const header = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
  const headerBytes = Math.ceil(header.length / 8) * 8;
  let at = LENGTH_BYTES + headerBytes;
  const bytes = new Uint8Array(at + end).fill(" ".charCodeAt(0), LENGTH_BYTES, at);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(headerBytes), true);
  bytes.set(header, LENGTH_BYTES);
  for (const { data } of tensors.values()) {
    bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), at);
    at += data.byteLength;
  }
  return bytes;
}

/** Reads float32 tensors. Anything wrong with the bytes is a `UserError` that begins with `label`, such as a path. */
export function decodeSafetensors(bytes: Uint8Array, label: string = "The weights file"): Safetensors {
  const damaged = (cause: string): UserError => new UserError(`${label} is not a usable safetensors file: ${cause}`);
  if (bytes.length < LENGTH_BYTES) throw damaged("it is too short to have a header");
  const bodyStart = LENGTH_BYTES + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  if (bodyStart > bytes.length) throw damaged("it is cut short or of another format");
  const header = parseJson(bytes.subarray(LENGTH_BYTES, bodyStart));
  if (!isRecord(header)) throw damaged("its header is not a JSON object");

  const { [METADATA]: metadata = {}, ...described } = header;
  if (!isRecord(metadata) || !Object.values(metadata).every((value) => typeof value === "string")) {
    throw damaged("its metadata is not a table of strings");
  }
  const entries = Object.entries(described).map(([name, entry]) => {
    const quoted = JSON.stringify(name);
    if (!isRecord(entry) || !isSizes(entry.shape) || !isSizes(entry.data_offsets) || entry.data_offsets.length !== 2) {
      throw damaged(`tensor ${quoted} has no valid shape and offsets`);
    }
    if (entry.dtype !== "F32") throw damaged(`tensor ${quoted} is not of type F32`);
    const [start, end] = entry.data_offsets;
    if (end - start !== elementCount(entry.shape) * 4) throw damaged(`tensor ${quoted} does not fill its shape`);
    return { name, shape: entry.shape, start, end };
  });

  const body = bytes.subarray(bodyStart);
  const tensors = new Map<string, StoredTensor>();
  let covered = 0;
  for (const { name, shape, start, end } of entries.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start !== covered) throw damaged("its tensors overlap or leave a gap");
    if (end > body.length) throw damaged("it is cut short");
    // A copy, since the bytes need not be aligned.
    tensors.set(name, { shape, data: new Float32Array(new Uint8Array(body.subarray(start, end)).buffer) });
    covered = end;
  }
  if (covered !== body.length) throw damaged("it has bytes after its last tensor");
  return { tensors, metadata: metadata as Record<string, string> };
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}

function elementCount(shape: readonly number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isSizes(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= 0);
}
