import type { Effort } from "../../code/source/effort.js";
import type { Block, Call, Exit, Instruction, Operand, Procedure } from "../ir/instructions.js";

/** What the engine must know of a procedure before it runs it: an order for its blocks, its loops, and liveness. */

export function successorsOf(exit: Exit): readonly number[] {
  if (exit.op === "jump") return [exit.to];
  if (exit.op === "branch") return [exit.ifTrue, exit.ifFalse];
  return exit.op === "switch" ? [...exit.cases.map(({ to }) => to), exit.otherwise] : [];
}

export function forEachOperand(at: Instruction | Exit, visit: (operand: Operand) => void): void {
  switch (at.op) {
    case "store":
      walk(at.address, visit);
      walk(at.value, visit);
      break;
    case "load":
      walk(at.address, visit);
      break;
    case "copy":
      walk(at.to, visit);
      walk(at.from, visit);
      break;
    case "begin":
      if (at.size) walk(at.size, visit);
      break;
    case "call":
      walk(at.callee, visit);
      for (const { value } of at.arguments) walk(value, visit);
      if (at.into) walk(at.into, visit);
      break;
    case "branch":
      walk(at.condition, visit);
      break;
    case "set":
    case "switch":
    case "return":
      if (at.value) walk(at.value, visit);
  }
}

export function hasOperand(at: Instruction | Exit, isWanted: (operand: Operand) => boolean): boolean {
  let isFound = false;
  forEachOperand(at, (operand) => {
    isFound ||= isWanted(operand);
  });
  return isFound;
}

export function hasCall({ blocks }: Procedure, isWanted: (call: Call) => boolean): boolean {
  return blocks.some(({ instructions }) => instructions.some((one) => one.op === "call" && isWanted(one)));
}

function walk(operand: Operand, visit: (operand: Operand) => void): void {
  visit(operand);
  if (operand.op === "register" || operand.op === "number") return;
  if (operand.op === "field") walk(operand.base, visit);
  else if (operand.op === "element") {
    walk(operand.base, visit);
    walk(operand.index, visit);
  } else if (operand.op === "convert") walk(operand.operand, visit);
  else if ("left" in operand) {
    walk(operand.left, visit);
    walk(operand.right, visit);
  }
}

export function targetOf(instruction: Instruction): number | undefined {
  return instruction.op === "set" || instruction.op === "load" || instruction.op === "call"
    ? instruction.to
    : undefined;
}

/** By block. */
type Successors = readonly (readonly number[])[];

const SHARED = -2;

export class Flow {
  /** The reachable blocks. Only a loop's edge leads to an earlier one. */
  readonly order: number[];
  /** By block: its place in the order. */
  readonly places: Int32Array;
  /** By block: how many edges lead to it. */
  readonly meetings: Int32Array;
  /** By place: the last place of the loop that starts there, or -1. */
  readonly loopEnds: Int32Array;
  /** By register: where a state keeps it. Temporaries of different blocks share. */
  readonly slots: Int32Array;
  readonly slotCount: number;
  private readonly crossing: number;
  private readonly blocks: readonly Block[];
  private readonly successors: Successors;
  private liveIn: Uint32Array[] | undefined;

  constructor(
    { blocks, registers, parameters }: Procedure,
    private readonly effort: Effort,
  ) {
    this.blocks = blocks;
    this.successors = blocks.map(({ exit }) => successorsOf(exit));
    this.order = reversePostorder(this.successors);
    this.places = new Int32Array(blocks.length).fill(-1);
    for (let place = 0; place < this.order.length; place++) this.places[this.order[place]] = place;
    this.loopEnds = this.findLoops();
    if (this.hasLoop) {
      keepLoopsTogether(this.successors, this.order, this.places, effort);
      this.loopEnds = this.findLoops();
    }
    this.meetings = new Int32Array(blocks.length);
    for (const block of this.order) for (const next of this.successors[block]) this.meetings[next]++;

    // By register: the one block in which it is set and then used.
    const homes = new Int32Array(registers.length).fill(-1).fill(SHARED, 0, parameters);
    for (const index of this.order) {
      const use = (operand: Operand): void => {
        if (operand.op === "register" && homes[operand.register] !== index) homes[operand.register] = SHARED;
      };
      for (const instruction of blocks[index].instructions) {
        forEachOperand(instruction, use);
        const to = targetOf(instruction);
        if (to !== undefined) homes[to] = homes[to] === -1 || homes[to] === index ? index : SHARED;
      }
      forEachOperand(blocks[index].exit, use);
    }
    this.slots = new Int32Array(registers.length);
    let count = 0;
    for (let register = 0; register < homes.length; register++) {
      if (homes[register] === SHARED) this.slots[register] = count++;
    }
    this.crossing = count;
    const used = new Int32Array(blocks.length);
    for (let register = 0; register < homes.length; register++) {
      if (homes[register] < 0) continue;
      this.slots[register] = this.crossing + used[homes[register]]++;
      count = Math.max(count, this.slots[register] + 1);
    }
    this.slotCount = count;
  }

  get hasLoop(): boolean {
    return this.loopEnds.some((end) => end >= 0);
  }

  /** Loops are runs of the order. One that is entered in the middle grows to hold what jumps back to it. */
  private findLoops(): Int32Array {
    const ends = new Int32Array(this.order.length).fill(-1);
    for (let place = 0; place < this.order.length; place++) {
      for (const next of this.successors[this.order[place]]) {
        if (this.places[next] <= place) ends[this.places[next]] = place;
      }
    }
    for (let head = ends.length - 1; head >= 0; head--) {
      for (let inner = head + 1; inner <= ends[head]; inner++) ends[head] = Math.max(ends[head], ends[inner]);
    }
    return ends;
  }

  private findLive(): Uint32Array[] {
    const words = (this.crossing + 31) >>> 5;
    const all = new Uint32Array(words * this.blocks.length);
    const liveIn = this.blocks.map((_, index) => all.subarray(index * words, (index + 1) * words));
    const { hasLoop } = this;
    const live = new Uint32Array((this.slotCount + 31) >>> 5);
    for (let isChanged = true; isChanged; ) {
      isChanged = false;
      this.effort.spend((this.order.length * words) / 4);
      for (let place = this.order.length - 1; place >= 0; place--) {
        const index = this.order[place];
        this.fillLive(live, liveIn, index, 0);
        for (let word = 0; word < words; word++) {
          if (liveIn[index][word] !== live[word]) isChanged = hasLoop;
          liveIn[index][word] = live[word];
        }
      }
    }
    return liveIn;
  }

  private fillLive(live: Uint32Array, liveIn: readonly Uint32Array[], index: number, from: number): void {
    const { instructions, exit } = this.blocks[index];
    const { slots } = this;
    live.fill(0);
    for (const next of this.successors[index]) {
      for (let word = 0; word < liveIn[next].length; word++) live[word] |= liveIn[next][word];
    }
    const use = (operand: Operand): void => {
      if (operand.op === "register") live[slots[operand.register] >>> 5] |= 1 << slots[operand.register];
    };
    forEachOperand(exit, use);
    for (let at = instructions.length - 1; at >= from; at--) {
      const to = targetOf(instructions[at]);
      if (to !== undefined) live[slots[to] >>> 5] &= ~(1 << slots[to]);
      forEachOperand(instructions[at], use);
    }
  }

  /** The slots that are read again from an instruction of a block on, as bits. */
  liveAt(block: number, instruction: number): Uint32Array {
    this.liveIn ??= this.findLive();
    if (instruction === 0) return this.liveIn[block];
    const live = new Uint32Array((this.slotCount + 31) >>> 5);
    this.fillLive(live, this.liveIn, block, instruction);
    return live;
  }
}

/** A branch's true side comes first, so a loop's body stands before what follows the loop. */
function reversePostorder(successors: Successors): number[] {
  const order: number[] = [];
  // By block: how many of its successors are still to be visited, or -1 before it is seen.
  const pending = successors.map(() => -1);
  const stack = [0];
  pending[0] = successors[0].length;
  while (stack.length > 0) {
    const block = stack[stack.length - 1];
    if (pending[block] === 0) order.push(stack.pop() as number);
    else {
      const next = successors[block][--pending[block]];
      if (pending[next] >= 0) continue;
      pending[next] = successors[next].length;
      stack.push(next);
    }
  }
  return order.reverse();
}

/** Moves the blocks that leave a loop behind it, so that they run once and not on each of its passes. */
function keepLoopsTogether(successors: Successors, order: number[], places: Int32Array, effort: Effort): void {
  const before: number[][] = successors.map(() => []);
  for (const block of order) for (const next of successors[block]) before[next].push(block);
  for (let head = 0; head < order.length; head++) {
    const latches = before[order[head]].filter((block) => places[block] >= head);
    if (latches.length === 0) continue;
    const body = new Set(latches);
    body.add(order[head]);
    let last = head;
    for (const block of body) {
      last = Math.max(last, places[block]);
      if (block !== order[head]) for (const other of before[block]) if (places[other] > head) body.add(other);
    }
    effort.spend(last - head);
    const span = order.slice(head, last + 1);
    const sorted = [...span.filter((block) => body.has(block)), ...span.filter((block) => !body.has(block))];
    for (const [at, block] of sorted.entries()) {
      order[head + at] = block;
      places[block] = head + at;
    }
  }
}
