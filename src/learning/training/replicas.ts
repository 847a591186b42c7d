import { once } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { messageOf, UserError } from "../../base/errors.js";
import type { ParameterStore } from "../tensor/index.js";

/** One thread's copy of a network. Tasks and results are copied between threads, so they are plain data. */
export interface Replica<Task, Result> {
  readonly store: ParameterStore;
  /** May add to the store's gradients. */
  run(task: Task): Result;
}

type Reply<Result> = { readonly result: Result } | { readonly error: string; readonly isUserError: boolean };

interface Member {
  readonly worker: Worker;
  /** The worker's own gradients, in shared memory. */
  readonly gradients: Float32Array;
}

async function replyOf<Result>(worker: Worker): Promise<Result> {
  const [reply] = (await once(worker, "message")) as [Reply<Result>];
  if ("error" in reply) throw reply.isUserError ? new UserError(reply.error) : new Error(reply.error);
  return reply.result;
}

/**
 * Replicas that follow the calling thread's weights. Tasks go to fixed threads and gradients are added in a fixed
 * order, so a run repeats exactly for a given number of threads.
 */
export class ReplicaGroup<Task, Result> {
  /** The sum of the gradients of the tasks that ran in earlier rounds. */
  private earlier: Float32Array | undefined;

  private constructor(
    private readonly leader: Replica<Task, Result>,
    private readonly members: readonly Member[],
  ) {}

  /** `workerPath` is a built module that calls `serveReplica`, whose `create` is given `setup`. */
  static async start<Task, Result>(
    leader: Replica<Task, Result>,
    threads: number,
    workerPath: string,
    setup: unknown,
  ): Promise<ReplicaGroup<Task, Result>> {
    // Gradients take their memory on first use, and that must not be inside a task's scope.
    leader.store.reserveGradients();
    const data = { setup, values: leader.store.values };
    const workers = Array.from({ length: threads - 1 }, () => new Worker(workerPath, { workerData: data }));
    try {
      const members = workers.map(async (worker) => ({ worker, gradients: await replyOf<Float32Array>(worker) }));
      return new ReplicaGroup(leader, await Promise.all(members));
    } catch (error) {
      await Promise.all(workers.map((worker) => worker.terminate()));
      throw error;
    }
  }

  get size(): number {
    return this.members.length + 1;
  }

  /** Runs one task on each of the first threads. */
  async run(tasks: readonly Task[]): Promise<Result[]> {
    const replies = tasks.slice(1).map((task, index) => {
      this.members[index].worker.postMessage(task);
      return replyOf<Result>(this.members[index].worker);
    });
    const own = async (): Promise<Result> => this.leader.run(tasks[0]);
    return Promise.all([own(), ...replies]);
  }

  /**
   * Runs any number of tasks, and leaves the sum of all their gradients in the leader's store. Each task's start from
   * zero and are added in the tasks' order, so the sum is the same on any number of threads.
   */
  async learn(tasks: readonly Task[]): Promise<Result[]> {
    const { store } = this.leader;
    const results: Result[] = [];
    for (let first = 0; first < tasks.length; first += this.size) {
      const round = tasks.slice(first, first + this.size);
      const terms = this.members.slice(0, round.length - 1).map(({ gradients }) => gradients);
      if (first > 0) {
        this.earlier ??= new Float32Array(store.size);
        this.earlier.set(store.gradients);
        terms.unshift(this.earlier);
        store.zeroGradients();
      }
      results.push(...(await this.run(round)));
      for (const gradients of terms) store.addGradients(gradients);
    }
    return results;
  }

  async close(): Promise<void> {
    await Promise.all(this.members.map(({ worker }) => worker.terminate()));
  }
}

/** The whole of a worker module. */
export async function serveReplica<Setup, Task, Result>(
  create: (setup: Setup) => Promise<Replica<Task, Result>>,
): Promise<void> {
  const { setup, values } = workerData as { setup: Setup; values: Float32Array };
  const refuse = (error: unknown): void =>
    parentPort?.postMessage({ error: messageOf(error), isUserError: error instanceof UserError });
  try {
    const replica = await create(setup);
    parentPort?.on("message", (task: Task) => {
      try {
        replica.store.values.set(values);
        replica.store.zeroGradients();
        parentPort?.postMessage({ result: replica.run(task) });
      } catch (error) {
        refuse(error);
      }
    });
    parentPort?.postMessage({ result: replica.store.gradients });
  } catch (error) {
    refuse(error);
  }
}

/** Deals items to at most `count` hands of about equal cost, the costliest first. No hand is empty. */
export function deal<Item>(items: readonly Item[], costOf: (item: Item) => number, count: number): Item[][] {
  const hands = Array.from({ length: Math.min(count, items.length) }, () => ({ items: [] as Item[], cost: 0 }));
  for (const item of items.toSorted((a, b) => costOf(b) - costOf(a))) {
    const lightest = hands.reduce((best, hand) => (hand.cost < best.cost ? hand : best));
    lightest.items.push(item);
    lightest.cost += costOf(item);
  }
  return hands.map((hand) => hand.items).filter((hand) => hand.length > 0);
}
