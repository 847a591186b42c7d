import { once } from "node:events";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { z } from "zod";
import { UserError } from "../../../base/errors.js";
import { packagePath } from "../../../base/package.js";
import type { ProgramSetup } from "./bridge.worker.js";

/** A line for the shell, or a program and its arguments. */
export type CommandLine = string | readonly string[];

export type Heard = { readonly line: string } | { readonly end: string };

const QUOTED_CHARACTERS = 80;

/** Another program that answers each line of JSON with one. Asking blocks, since a network's passes are synchronous. */
export class Program {
  /** Why it can answer no more. */
  private fault: string | undefined;

  private constructor(
    private readonly setup: ProgramSetup,
    private readonly pid: number | undefined,
    private readonly seconds: number,
  ) {}

  static async start(command: CommandLine, seconds: number): Promise<Program> {
    const { port1, port2 } = new MessageChannel();
    const setup = { command, port: port2, signal: new Int32Array(new SharedArrayBuffer(4)) };
    const worker = new Worker(packagePath("dist", "bridge.worker.js"), { workerData: setup, transferList: [port2] });
    const [pid] = await once(worker, "message");
    worker.unref();
    return new Program({ ...setup, port: port1 }, pid, seconds);
  }

  ask<Reply>(request: object, schema: z.ZodType<Reply>): Reply {
    if (this.fault !== undefined) this.fail(this.fault);
    this.setup.port.postMessage(JSON.stringify(request));
    const line = this.nextLine();
    let reply: unknown;
    try {
      reply = JSON.parse(line);
    } catch {
      const start = JSON.stringify(line.slice(0, QUOTED_CHARACTERS));
      this.fail(`wrote ${start}, which is not JSON; messages belong on standard error, and numbers must be finite`);
    }
    const { error } = Object(reply);
    if (typeof error === "string") this.fail(`failed: ${error}`);
    const checked = schema.safeParse(reply);
    if (checked.success) return checked.data;
    const [{ path, message }] = checked.error.issues;
    return this.fail(`gave a wrong answer: ${[path.join("."), message].filter(Boolean).join(": ")}`);
  }

  /** Ends the program's input, which tells it to stop. */
  close(): void {
    this.fault ??= "was closed";
    this.setup.port.close();
  }

  private nextLine(): string {
    const { port, signal } = this.setup;
    for (;;) {
      const seen = Atomics.load(signal, 0);
      const heard: Heard | undefined = receiveMessageOnPort(port)?.message;
      if (heard) return "line" in heard ? heard.line : this.fail(heard.end);
      if (Atomics.wait(signal, 0, seen, this.seconds * 1000) !== "timed-out") continue;
      // It has not ended, so the id is still its own. A stuck program would not notice the end of its input.
      if (this.pid !== undefined) process.kill(this.pid);
      this.fail(`gave no answer in ${this.seconds} seconds; it must flush its output after each line`);
    }
  }

  /** After any fault, answers could be out of step with requests. */
  private fail(fault: string): never {
    this.fault = fault;
    this.close();
    throw new UserError(`the program \`${[this.setup.command].flat().join(" ")}\` ${fault}`);
  }
}
