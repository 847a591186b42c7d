import type { Call, Exit, Instruction, Operand, Procedure, Site } from "../ir/instructions.js";
import { targetOf } from "./flow.js";

const OPERATOR = /\boperator ?(bool|[^\w\s(]+)$/;
/** From the loosest to the tightest. */
const RANKS = ["|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"].map((rank) => rank.split(" "));
const BITWISE = /^([|^&]|<<|>>)$/;
/** What stands for a part that the source does not spell, such as the cursor of a loop over a range. */
const UNSPELT = /\ba (?:value|temporary)\b|(?<![("])…/;
const DEEPEST = 8;
const LONGEST_LITERAL = 24;

const rankOf = (operator: string): number => RANKS.findIndex((rank) => rank.includes(operator));

/** Spells operands much as the source does, for a hazard's sentences. */
export class Describer {
  private setters: Map<number, Instruction> | undefined;

  private calls: Map<Site, Call> | undefined;

  constructor(private readonly procedure: Procedure) {}

  callAt(site: Site): Call | undefined {
    if (!this.calls) {
      this.calls = new Map();
      for (const { instructions } of this.procedure.blocks)
        for (const one of instructions) if (one.op === "call") this.calls.set(one.site, one);
    }
    return this.calls.get(site);
  }

  /** The variable or member that takes a call's result. */
  receiverAt(site: Site): string | undefined {
    const last = this.callAt(site);
    if (!last) return undefined;
    const { blocks, registers } = this.procedure;
    const instructions = blocks.find((block) => block.instructions.includes(last))?.instructions ?? [];
    // After `new` comes a constructor, which gives nothing.
    const isNew = (one: Instruction): one is Call =>
      one.op === "call" && one.site === site && this.callee(one).startsWith("new");
    const call = last.to === undefined ? (instructions.find(isNew) ?? last) : last;
    let result = call.to;
    for (const next of instructions.slice(instructions.indexOf(call) + 1)) {
      if (result === undefined || registers[result].name) break;
      if (next.op !== "set" && next.op !== "store") continue;
      const value = next.value.op === "convert" ? next.value.operand : next.value;
      if (value.op !== "register" || value.register !== result) continue;
      if (next.op === "store") return this.place(next.address);
      result = next.to;
    }
    return result === undefined ? undefined : registers[result].name;
  }

  /** The last instruction that sets a register. */
  setterOf(register: number): Instruction | undefined {
    if (!this.setters) {
      this.setters = new Map();
      for (const { instructions } of this.procedure.blocks) {
        for (const instruction of instructions) this.setters.set(targetOf(instruction) ?? -1, instruction);
      }
    }
    return this.setters.get(register);
  }

  callee({ callee, target }: Call, depth = 0): string {
    if (callee.op === "unknown" && target) return target.name;
    if (callee.op !== "function") return callee.op === "unknown" ? "this code" : this.value(callee, depth + 1);
    return callee.callee.name.replace(/^operator (?=new|delete)/, "").replace(/::delete$/, "'s destructor");
  }

  /** The sentence for a branch that was taken. */
  choice({ condition, isLoop }: Extract<Exit, { op: "branch" }>, truth: boolean): string {
    if (condition.op === "unknown" && isLoop) return truth ? "The loop runs." : "The loop ends.";
    // What is not known decides whether a `try` throws.
    if (condition.op === "unknown") return truth ? "An exception is thrown." : "No exception is thrown.";
    const test = this.value(this.bare(condition));
    if (!UNSPELT.test(test)) return `The test ${test} is ${truth}.`;
    return isLoop ? (truth ? "The loop runs." : "The loop ends.") : `The test here is ${truth}.`;
  }

  /** A condition without the comparison that lowering adds to a `bool`. */
  private bare(condition: Operand): Operand {
    if (condition.op !== "!=" || condition.right.op !== "number" || condition.right.value !== 0) return condition;
    const { left } = condition;
    const setter = left.op === "register" ? this.setterOf(left.register) : undefined;
    const isOperator = setter?.op === "call" && OPERATOR.test(this.callee(setter));
    return isOperator || condition.type.bits === 1 ? left : condition;
  }

  value(operand: Operand, depth = 0): string {
    if (depth > DEEPEST) return "…";
    switch (operand.op) {
      case "number":
        return operand.value === 2 ** 64 ? "-1" : String(operand.value);
      case "register":
        return this.procedure.registers[operand.register].name ?? this.temporary(operand.register, depth + 1);
      case "string":
        return operand.text.length > LONGEST_LITERAL ? '"…"' : JSON.stringify(operand.text);
      case "function":
        return operand.callee.name;
      case "constant":
        return operand.name;
      case "convert":
        return this.value(operand.operand, depth);
      case "element":
        return this.binary("+", operand.base, operand.index, depth);
      case "local":
      case "global":
      case "field":
        return `${this.isObject(operand) ? "" : "&"}${this.place(operand, depth)}`;
      case "result":
      case "undefined":
      case "unknown":
        return "a value";
      default:
        return this.binary(operand.op, operand.left, operand.right, depth);
    }
  }

  private binary(operator: string, left: Operand, right: Operand, depth: number): string {
    const rank = rankOf(operator);
    // Few know by heart how a shift or a mask binds.
    const least = BITWISE.test(operator) ? RANKS.length : rank;
    return `${this.part(left, this.operatorOf(left) === operator ? rank : least, depth)} ${operator} ${this.part(right, least + 1, depth)}`;
  }

  /** In brackets, if its own operator binds more loosely than `least`. */
  private part(operand: Operand, least: number, depth: number): string {
    const [text, operator] = [this.value(operand, depth + 1), this.operatorOf(operand)];
    return operator && text.includes(" ") && rankOf(operator) < least ? `(${text})` : text;
  }

  private operatorOf(operand: Operand, depth = 0): string | undefined {
    if (operand.op === "convert") return this.operatorOf(operand.operand, depth);
    if (operand.op !== "register") return operand.op === "element" ? "+" : "left" in operand ? operand.op : undefined;
    const setter = this.procedure.registers[operand.register].name ? undefined : this.setterOf(operand.register);
    return setter?.op === "set" && depth < DEEPEST ? this.operatorOf(setter.value, depth + 1) : undefined;
  }

  private isObject(operand: Operand): boolean {
    if (operand.op === "local") return this.procedure.locals[operand.local].isArray;
    return operand.op === "global" ? operand.global.isArray : operand.op === "field" && operand.field.isArray;
  }

  /** What stands at an address. */
  place(address: Operand, depth = 0): string {
    switch (address.op) {
      case "local":
        return this.procedure.locals[address.local].name ?? "a temporary";
      case "global":
        return address.global.name;
      case "result":
        return "the result";
      case "element":
        return `${this.part(address.base, RANKS.length, depth)}[${this.value(address.index, depth + 1)}]`;
      case "field": {
        const { base, field } = address;
        const isPlace = ["local", "global", "field", "element", "result"].includes(base.op);
        const owner = isPlace ? `${this.place(base, depth + 1)}.` : `${this.part(base, RANKS.length, depth)}->`;
        return `${owner === "this->" ? "" : owner}${field.name}`;
      }
      default:
        return `*${this.part(address, RANKS.length, depth)}`;
    }
  }

  /** The pointer or array that an address is reached through. */
  pointer(address: Operand): string {
    if (address.op === "element" || (address.op === "field" && !address.field.isArray))
      return this.pointer(address.base);
    return this.value(address).replace(/^&/, "");
  }

  /** An operator is spelt as the source uses it, not as a call. */
  private result(call: Call, depth: number): string {
    const name = this.callee(call, depth);
    const operator = OPERATOR.exec(name)?.[1];
    const [left, right] = call.arguments.map(({ value }) => this.value(value, depth + 1).replace(/^&/, ""));
    if (!operator || left === undefined) return call.callee.op === "unknown" && !call.target ? "a value" : `${name}(…)`;
    if (operator === "bool" || operator === "->") return left;
    if (operator.startsWith("[]")) return `${operator.slice(2)}${left}[${right}]`;
    return right === undefined ? `${operator}${left}` : `${left} ${operator} ${right}`;
  }

  private temporary(register: number, depth: number): string {
    const setter = this.setterOf(register);
    if (setter?.op === "load")
      return `${this.place(setter.address, depth)}${this.isObject(setter.address) ? "[0]" : ""}`;
    if (setter?.op === "call") return this.result(setter, depth);
    return setter?.op === "set" ? this.value(setter.value, depth) : "a value";
  }
}
