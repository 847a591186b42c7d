// WebGPU gives results back asynchronously and the engine is synchronous, so a thread of its own holds the device.
// These are the messages to it. It answers in shared memory, which the caller can wait on.

/** A command is the number of its first workgroup, its count of them, its shader's number, and then its arguments. */
export const HEAD_WORDS: number = 3;
export const COMMAND_WORDS: number = HEAD_WORDS + 13;
/** A wave is where the feed has its commands, their number, and that of their workgroups. */
export const WAVE_WORDS: number = 3;

/** The buffer that carries commands and data from the host. */
export const FEED_WORDS: number = 1 << 22;
/** The buffer for a kernel's intermediate results. */
export const SCRATCH_WORDS: number = 1 << 23;
/** The most that one read brings back. */
export const REPLY_WORDS: number = 1 << 20;

/** Stands for the scratch buffer where a memory's number is expected. */
export const SCRATCH: number = 0;

export const Status = { waiting: 0, done: 1, failed: 2, full: 3 } as const;

export interface Channel {
  /** The `Status`, and after a failure the length of its message in bytes. */
  readonly state: Int32Array;
  /** What was read, or the message. */
  readonly reply: Uint32Array;
}

/** A stretch of a memory, in words. */
export interface Reading {
  readonly memory: number;
  readonly start: number;
  readonly count: number;
}

/** `grow`, and `run` with a reading, are answered. */
export type Request =
  | { readonly kind: "grow"; readonly memory: number; readonly bytes: number }
  | { readonly kind: "free"; readonly memory: number }
  | {
      readonly kind: "run";
      readonly memory: number;
      readonly waves: Uint32Array<ArrayBuffer>;
      readonly feed: Uint32Array<ArrayBuffer>;
      readonly feedStart: number;
      readonly reading?: Reading;
    };

export interface Adapter {
  readonly name: string;
  readonly isSoftware: boolean;
  /** The size of the largest buffer that a shader can use. */
  readonly limitBytes: number;
}

/** The thread's one message, which it sends once it has started. */
export type Greeting = Adapter | { readonly problem: string };
