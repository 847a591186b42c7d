import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { UserError } from "../../../base/errors.js";
import { packagePath } from "../../../base/package.js";
import { OutOfMemory } from "../arena.js";
import {
  type Adapter,
  type Channel,
  COMMAND_WORDS,
  FEED_WORDS,
  type Greeting,
  REPLY_WORDS,
  type Reading,
  type Request,
  SCRATCH_WORDS,
  Status,
} from "./protocol.js";
import { Schedule, type Values } from "./schedule.js";
import type { ShaderName } from "./shaders.js";

/**
 * Commands go in parts, so that the device works on one while the host prepares the next. The first part after a
 * wait is small, to start it soon, and later ones are larger, which makes for fuller waves.
 */
const [FEWEST_COMMANDS, MOST_COMMANDS] = [24, 192];

/** The most that `reserve` gives at once. The rest of the feed is kept for the commands. */
export const MOST_RESERVED: number = FEED_WORDS - MOST_COMMANDS * COMMAND_WORDS;

/** The calling thread's end of a device. Only `read` and `grow` wait for it. */
export class Queue {
  /** A place in the feed holds its data only until this changes. */
  lap: number = 0;
  readonly feed: Uint32Array<ArrayBuffer> = new Uint32Array(FEED_WORDS);
  private readonly schedule: Schedule = new Schedule();
  /** The memory that the scheduled commands work on. */
  private memory: number = 0;
  private part: number = FEWEST_COMMANDS;
  private scratchEnd: number = 0;
  private feedStart: number = 0;
  private feedEnd: number = 0;
  private memories: number = 0;
  private readonly owners: FinalizationRegistry<number> = new FinalizationRegistry((memory) => {
    this.flush();
    this.send({ kind: "free", memory });
  });

  private constructor(
    readonly adapter: Adapter,
    private readonly worker: Worker,
    private readonly channel: Channel,
  ) {}

  static async open(): Promise<Queue> {
    const channel: Channel = {
      state: new Int32Array(new SharedArrayBuffer(8)),
      reply: new Uint32Array(new SharedArrayBuffer(REPLY_WORDS * 4)),
    };
    const worker = new Worker(packagePath("dist", "gpu.worker.js"), { workerData: channel });
    const [greeting] = (await once(worker, "message")) as [Greeting];
    worker.unref();
    if ("problem" in greeting) throw new UserError(`cannot use a GPU: ${greeting.problem}`);
    return new Queue(greeting, worker, channel);
  }

  /** The number of a new memory, which lasts as long as `owner`. It is empty until it grows. */
  newMemory(owner: object): number {
    this.owners.register(owner, ++this.memories);
    return this.memories;
  }

  grow(memory: number, bytes: number): void {
    this.flush();
    if (this.ask({ kind: "grow", memory, bytes }) === Status.full) {
      throw new OutOfMemory(`the GPU has no ${Math.ceil(bytes / 2 ** 20)} MB free`);
    }
  }

  /** Runs a shader on this many threads, as `Schedule.add` does. `values` are its integers and then its floats. */
  dispatch(memory: number, shader: ShaderName, threads: number, values: Values, after: number): number {
    if (threads === 0) return after;
    if (memory !== this.memory) this.flush();
    this.memory = memory;
    const wave = this.schedule.add(shader, threads, values, after);
    if (this.schedule.commands >= this.part) {
      this.flush();
      this.part = Math.min(MOST_COMMANDS, 2 * this.part);
    }
    return wave;
  }

  /** A place in the feed, to be filled at once, that the next command can read. */
  reserve(count: number): number {
    if (this.feedEnd + count > MOST_RESERVED) {
      this.flush();
      this.feedStart = this.feedEnd = 0;
      this.lap++;
    }
    this.feedEnd += count;
    return this.feedEnd - count;
  }

  /** A place in the scratch buffer, good until the next one is asked for. */
  scratch(count: number): number {
    if (this.scratchEnd + count > SCRATCH_WORDS) {
      this.schedule.fence();
      this.scratchEnd = 0;
    }
    this.scratchEnd += count;
    return this.scratchEnd - count;
  }

  /** Fills `into` from a memory, once all commands so far have run. */
  read(memory: number, start: number, into: Uint32Array): void {
    for (let done = 0; done < into.length; done += REPLY_WORDS) {
      const count = Math.min(REPLY_WORDS, into.length - done);
      this.ask(this.takeCommands({ memory, start: start + done, count }));
      into.set(this.channel.reply.subarray(0, count), done);
    }
    this.part = FEWEST_COMMANDS;
  }

  /** Sets the device to work on the commands so far. */
  flush(): void {
    if (this.schedule.commands > 0) this.send(this.takeCommands());
  }

  private takeCommands(reading?: Reading): Request {
    const { memory, feedStart, feedEnd } = this;
    const end = feedEnd + this.schedule.commands * COMMAND_WORDS;
    const waves = this.schedule.take(this.feed, feedEnd);
    // Commands are not read again, so the next data takes their place.
    this.feedStart = feedEnd;
    return { kind: "run", memory, waves, feed: this.feed.slice(feedStart, end), feedStart, reading };
  }

  private send(request: Request): void {
    this.worker.postMessage(request, request.kind === "run" ? [request.feed.buffer] : []);
  }

  private ask(request: Request): number {
    const { state, reply } = this.channel;
    Atomics.store(state, 0, Status.waiting);
    this.send(request);
    // A late notice of the previous answer can end one wait early.
    while (Atomics.load(state, 0) === Status.waiting) Atomics.wait(state, 0, Status.waiting);
    if (state[0] !== Status.failed) return state[0];
    throw new UserError(`the GPU failed: ${Buffer.from(reply.buffer, 0, state[1])}`);
  }
}
