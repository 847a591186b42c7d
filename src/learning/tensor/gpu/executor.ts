import { FEED_WORDS, REPLY_WORDS, type Request, SCRATCH, SCRATCH_WORDS, WAVE_WORDS } from "./protocol.js";
import { PROGRAM } from "./shaders.js";

// WebGPU's constants, which in Node are not global.
const [MAP_READ, COPY_SOURCE, COPY_DESTINATION, STORAGE] = [1, 4, 8, 128];
const COMPUTE_STAGE = 4;

/** Within the limit on one side of a grid of workgroups. */
const GRID_WIDTH = 32_768;

/** TypeScript's own types lack this method. */
type Pass = GPUComputePassEncoder & { setImmediates(at: number, data: Uint32Array, from: number, count: number): void };

/** Runs waves on a device. An engine's memory is one buffer, so it needs one pipeline and one bind group. */
export class Executor {
  private readonly layout: GPUBindGroupLayout;
  private readonly pipeline: GPUComputePipeline;
  private readonly memories: Map<number, { buffer: GPUBuffer; group: GPUBindGroup }> = new Map();
  private readonly feed: GPUBuffer;
  private readonly scratch: GPUBuffer;
  private readonly readable: GPUBuffer;

  constructor(private readonly device: GPUDevice) {
    const types: GPUBufferBindingType[] = ["storage", "read-only-storage", "storage"];
    this.layout = device.createBindGroupLayout({
      entries: types.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } })),
    });
    this.pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.layout], immediateSize: WAVE_WORDS * 4 }),
      compute: { module: device.createShaderModule({ code: PROGRAM }) },
    });
    this.feed = device.createBuffer({ size: FEED_WORDS * 4, usage: STORAGE | COPY_DESTINATION });
    this.scratch = device.createBuffer({ size: SCRATCH_WORDS * 4, usage: STORAGE | COPY_SOURCE });
    this.readable = device.createBuffer({ size: REPLY_WORDS * 4, usage: MAP_READ | COPY_DESTINATION });
  }

  /** Makes a memory, or moves it to a larger buffer. False if the device has no room, and then nothing has changed. */
  async grow(memory: number, bytes: number): Promise<boolean> {
    const { device, layout } = this;
    device.pushErrorScope("out-of-memory");
    const buffer = device.createBuffer({ size: bytes, usage: STORAGE | COPY_SOURCE | COPY_DESTINATION });
    if (await device.popErrorScope()) return false;
    const old = this.memories.get(memory)?.buffer;
    if (old) {
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(old, 0, buffer, 0, old.size);
      device.queue.submit([encoder.finish()]);
      old.destroy();
    }
    const entries = [buffer, this.feed, this.scratch].map((each, binding) => ({ binding, resource: { buffer: each } }));
    this.memories.set(memory, { buffer, group: device.createBindGroup({ layout, entries }) });
    return true;
  }

  free(memory: number): void {
    this.memories.get(memory)?.buffer.destroy();
    this.memories.delete(memory);
  }

  /** Submits the waves at once. If there is a reading, it is in `reply` when the promise resolves. */
  async run({ memory, waves, feed, feedStart, reading }: Request & { kind: "run" }, reply: Uint32Array): Promise<void> {
    const { device, readable } = this;
    if (feed.length > 0) device.queue.writeBuffer(this.feed, feedStart * 4, feed);
    const encoder = device.createCommandEncoder();
    if (waves.length > 0) this.encode(encoder.beginComputePass() as Pass, memory, waves);
    if (reading) {
      const source = reading.memory === SCRATCH ? this.scratch : this.memoryOf(reading.memory).buffer;
      encoder.copyBufferToBuffer(source, reading.start * 4, readable, 0, reading.count * 4);
    }
    device.queue.submit([encoder.finish()]);
    if (!reading) return;
    await readable.mapAsync(MAP_READ, 0, reading.count * 4);
    reply.set(new Uint32Array(readable.getMappedRange(0, reading.count * 4)));
    readable.unmap();
  }

  private encode(pass: Pass, memory: number, waves: Uint32Array): void {
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, this.memoryOf(memory).group);
    for (let at = 0; at < waves.length; at += WAVE_WORDS) {
      const rows = Math.ceil(waves[at + 2] / GRID_WIDTH);
      pass.setImmediates(0, waves, at, WAVE_WORDS);
      pass.dispatchWorkgroups(Math.ceil(waves[at + 2] / rows), rows);
    }
    pass.end();
  }

  private memoryOf(memory: number): { buffer: GPUBuffer; group: GPUBindGroup } {
    const found = this.memories.get(memory);
    if (!found) throw new Error(`There is no memory ${memory} on the device`);
    return found;
  }
}
