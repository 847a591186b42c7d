import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { packagePath } from "../src/base/package.js";

/** Named float32 arrays. */
export type Arrays = Record<string, Float32Array>;

export interface Peer {
  /** Calls a method of the class `Peer` in bench/engine_peer.py. */
  ask<Answer>(call: string, options?: object): Promise<Answer>;
  close(): void;
}

// By default glibc hands large freed blocks back to the system, and PyTorch then pays for page faults at every step.
const KEEP_MEMORY = { MALLOC_MMAP_THRESHOLD_: String(2 ** 25), MALLOC_TRIM_THRESHOLD_: String(2 ** 31) };

/** Holds PyTorch and its libraries to the instructions of a processor without AVX-512. */
export const ONLY_AVX2: NodeJS.ProcessEnv = {
  ATEN_CPU_CAPABILITY: "avx2",
  MKL_ENABLE_INSTRUCTIONS: "AVX2",
  ONEDNN_MAX_CPU_ISA: "AVX2",
};

export function startPeer(settings: NodeJS.ProcessEnv = {}): Peer {
  const python = process.env.PYTHON || "python3";
  const child = spawn(python, [packagePath("bench", "engine_peer.py")], {
    env: { ...KEEP_MEMORY, ...process.env, ...settings },
  });
  let complaint = "";
  child.stderr.on("data", (text) => {
    complaint = String(text).trim().split("\n").at(-1) ?? "";
  });
  // A broken pipe is reported below, with the reason that Python gave.
  child.stdin.on("error", () => {});
  const stopped = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message)).on("close", () => resolve(complaint));
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask<Answer>(call: string, options: object = {}): Promise<Answer> {
      child.stdin.write(`${JSON.stringify({ call, ...options })}\n`);
      const line = await lines.next();
      if (!line.done) return JSON.parse(line.value);
      throw new Error(`The peer stopped (${await stopped}). Set PYTHON to a Python that has torch_geometric.`);
    },
    close: () => child.stdin.end(),
  };
}

export function encodeArrays(arrays: Arrays): Record<string, string> {
  const encode = ({ buffer, byteOffset, byteLength }: Float32Array): string =>
    Buffer.from(buffer, byteOffset, byteLength).toString("base64");
  return Object.fromEntries(Object.entries(arrays).map(([name, values]) => [name, encode(values)]));
}

/** The largest difference in any array, as a share of that array's largest value. NaN if anything is amiss. */
export function disagreement(ours: Arrays, theirs: Record<string, string>): number {
  const shares = Object.entries(theirs).map(([name, text]) => {
    const expected = new Float32Array(new Uint8Array(Buffer.from(text, "base64")).buffer);
    if (ours[name]?.length !== expected.length) return Number.NaN;
    const gap = expected.reduce((most, value, at) => Math.max(most, Math.abs(value - ours[name][at])), 0);
    return gap / expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  });
  return shares.length === Object.keys(ours).length ? Math.max(...shares) : Number.NaN;
}
