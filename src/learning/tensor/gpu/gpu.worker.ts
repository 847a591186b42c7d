import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../../base/errors.js";
import { openDevice } from "./adapter.js";
import { Executor } from "./executor.js";
import { type Channel, type Greeting, type Request, Status } from "./protocol.js";

const { state, reply }: Channel = workerData;

/** Most requests get no answer, so the first failure is kept and is the answer to all that follow. */
let failure: string | undefined;

function answer(status: number): void {
  if (failure !== undefined) {
    const bytes = Buffer.from(failure);
    new Uint8Array(reply.buffer).set(bytes);
    state[1] = bytes.length;
  }
  Atomics.store(state, 0, failure === undefined ? status : Status.failed);
  Atomics.notify(state, 0);
}

async function handle(executor: Executor, request: Request): Promise<void> {
  let status: number = Status.done;
  try {
    if (request.kind === "run") await executor.run(request, reply);
    else if (request.kind === "free") executor.free(request.memory);
    else if (!(await executor.grow(request.memory, request.bytes))) status = Status.full;
  } catch (error) {
    failure ??= messageOf(error);
  }
  if (request.kind === "grow" || (request.kind === "run" && request.reading)) answer(status);
}

async function start(): Promise<Greeting> {
  const { device, adapter } = await openDevice();
  device.addEventListener("uncapturederror", ({ error }) => {
    failure ??= error.message;
  });
  const executor = new Executor(device);
  parentPort?.on("message", (request: Request) => handle(executor, request));
  return adapter;
}

parentPort?.postMessage(await start().catch((error: unknown) => ({ problem: messageOf(error) })));
