import type { Effort } from "../../code/source/effort.js";
import type { Block, Exit, Instruction, Operand, Procedure } from "../ir/instructions.js";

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
  private readonly liveIn: Uint32Array[];
  private readonly blocks: readonly Block[];

  constructor(
    { blocks, registers, parameters }: Procedure,
    private readonly effort: Effort,
  ) {
    this.blocks = blocks;
    this.order = loopsTogether(blocks, reversePostorder(blocks), effort);
    this.places = new Int32Array(blocks.length).fill(-1);
    for (let place = 0; place < this.order.length; place++) this.places[this.order[place]] = place;
    this.loopEnds = this.findLoops();
    this.meetings = new Int32Array(blocks.length);
    for (const block of this.order) for (const next of successorsOf(blocks[block].exit)) this.meetings[next]++;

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
    this.liveIn = this.findLive();
  }

  get hasLoop(): boolean {
    return this.loopEnds.some((end) => end >= 0);
  }

  /** Loops are runs of the order. One that is entered in the middle grows to hold what jumps back to it. */
  private findLoops(): Int32Array {
    const ends = new Int32Array(this.order.length).fill(-1);
    for (let place = 0; place < this.order.length; place++) {
      for (const next of successorsOf(this.blocks[this.order[place]].exit)) {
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
    for (const next of successorsOf(exit)) {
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
    if (instruction === 0) return this.liveIn[block];
    const live = new Uint32Array((this.slotCount + 31) >>> 5);
    this.fillLive(live, this.liveIn, block, instruction);
    return live;
  }
}

/** A branch's true side comes first, so a loop's body stands before what follows the loop. */
function reversePostorder(blocks: readonly Block[]): number[] {
  const order: number[] = [];
  const seen = new Uint8Array(blocks.length);
  const stack: [block: number, pending: number[]][] = [[0, [...successorsOf(blocks[0].exit)]]];
  seen[0] = 1;
  while (stack.length > 0) {
    const [block, pending] = stack[stack.length - 1];
    const next = pending.pop();
    if (next === undefined) {
      order.push(block);
      stack.pop();
    } else if (!seen[next]) {
      seen[next] = 1;
      stack.push([next, [...successorsOf(blocks[next].exit)]]);
    }
  }
  return order.reverse();
}

/** Moves the blocks that leave a loop behind it, so that they run once and not on each of its passes. */
function loopsTogether(blocks: readonly Block[], order: number[], effort: Effort): number[] {
  const places = new Int32Array(blocks.length);
  const before: number[][] = blocks.map(() => []);
  for (let place = 0; place < order.length; place++) {
    const block = order[place];
    places[block] = place;
    for (const next of successorsOf(blocks[block].exit)) before[next].push(block);
  }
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
  return order;
}
