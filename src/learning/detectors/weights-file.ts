import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import { decodeSafetensors, encodeSafetensors, type StoredTensor } from "../tensor/safetensors.js";

/** What one kind of file is called and the newest version of it that we read and write. */
export interface FileKind {
  readonly name: string;
  readonly version: number;
}

/** A safetensors file whose metadata names its kind and version, describes it in JSON, and holds a checksum. */
export interface WeightsFile<Description> {
  readonly description: Description;
  readonly tensors: ReadonlyMap<string, StoredTensor>;
}

const MAX_BYTES = 2 ** 31 - 1;

function checksumOf(description: string, tensors: ReadonlyMap<string, StoredTensor>): string {
  const hash = createHash("sha256").update(description);
  for (const name of [...tensors.keys()].sort()) {
    const { shape, data } = tensors.get(name) as StoredTensor;
    hash.update(JSON.stringify([name, shape])).update(data);
  }
  return hash.digest("hex");
}

export function encodeWeights<Description>(kind: FileKind, file: WeightsFile<Description>): Uint8Array {
  const description = JSON.stringify(file.description);
  const checksum = checksumOf(description, file.tensors);
  const metadata = { format: `vulnlens ${kind.name}`, version: String(kind.version), checksum, description };
  return encodeSafetensors({ tensors: file.tensors, metadata });
}

/** The description is as its writer left it, and still to be checked. */
export function readWeights(kind: FileKind, path: string): WeightsFile<unknown> & { readonly checksum: string } {
  const { tensors, metadata } = decodeSafetensors(readBytes(kind, path), path);
  const { format, version, checksum, description = "" } = metadata;
  if (format !== `vulnlens ${kind.name}`) throw new UserError(`${path} is not a vulnlens ${kind.name}`);
  if (Number(version) > kind.version) {
    throw new UserError(
      `${path} has format version ${version}, and this vulnlens reads up to ${kind.version}; upgrade vulnlens`,
    );
  }
  if (!(Number(version) >= 1) || checksum !== checksumOf(description, tensors)) {
    throw new UserError(`${path} is damaged: its content does not match its checksum`);
  }
  try {
    return { description: JSON.parse(description), tensors, checksum };
  } catch {
    throw new UserError(`${path} is damaged: its description is not JSON`);
  }
}

function readBytes(kind: FileKind, path: string): Uint8Array {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_BYTES) throw new Error("it is larger than 2 GB");
    return readFileSync(path);
  } catch (error) {
    throw new UserError(`cannot read the ${kind.name} ${path}: ${causeOf(error)}`);
  }
}
