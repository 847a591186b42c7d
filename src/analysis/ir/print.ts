/** A procedure as text, for tests and debugging. */
import type { Call, Exit, Instruction, Operand, Procedure, Scalar } from "./instructions.js";

function printType({ kind, bits, isSigned }: Scalar): string {
  return kind === "pointer"
    ? "ptr"
    : kind === "unknown"
      ? "?"
      : `${kind === "float" ? "f" : isSigned ? "i" : "u"}${bits}`;
}

class Printer {
  constructor(private readonly procedure: Procedure) {}

  register(index: number): string {
    return this.procedure.registers[index].name ?? `%${index}`;
  }

  local(index: number): string {
    return this.procedure.locals[index].name ?? `$${index}`;
  }

  operand(operand: Operand): string {
    switch (operand.op) {
      case "number":
        return String(operand.value);
      case "register":
        return this.register(operand.register);
      case "string":
        return JSON.stringify(operand.text);
      case "local":
        return `&${this.local(operand.local)}`;
      case "global":
        return `@${operand.global.name}`;
      case "function":
        return operand.callee.name;
      case "field":
        return `${this.operand(operand.base)}.${operand.field.name}`;
      case "element": {
        const length = operand.length === undefined ? "" : ` of ${operand.length}`;
        return `${this.operand(operand.base)}[${this.operand(operand.index)} x ${operand.stride ?? "?"}${length}]`;
      }
      case "convert":
        return `${printType(operand.to)}(${this.operand(operand.operand)})`;
      case "constant":
        return `#${operand.name}`;
      case "result":
      case "undefined":
      case "unknown":
        return operand.op;
      default:
        return `(${this.operand(operand.left)} ${operand.op} ${this.operand(operand.right)})`;
    }
  }

  call({ callee, target, to, into, arguments: list }: Call): string {
    const text = `${this.operand(callee)}(${list.map(({ value }) => this.operand(value)).join(", ")})`;
    const notes = `${target ? ` reaching ${target.name}` : ""}${into ? ` into ${this.operand(into)}` : ""}`;
    return `${to === undefined ? "" : `${this.register(to)} = `}${text}${notes}`;
  }

  instruction(instruction: Instruction): string {
    switch (instruction.op) {
      case "set":
        return `${this.register(instruction.to)} = ${this.operand(instruction.value)}`;
      case "load":
        return `${this.register(instruction.to)} = load ${this.operand(instruction.address)}`;
      case "store":
        return `store ${this.operand(instruction.address)}, ${this.operand(instruction.value)}`;
      case "copy":
        return `copy ${this.operand(instruction.to)}, ${this.operand(instruction.from)}, ${instruction.size ?? "?"}`;
      case "begin":
        return `begin ${this.local(instruction.local)} ${instruction.content}${instruction.size ? ` ${this.operand(instruction.size)}` : ""}`;
      case "end":
        return `end ${this.local(instruction.local)}`;
      case "call":
        return this.call(instruction);
    }
  }

  exit(exit: Exit): string {
    switch (exit.op) {
      case "jump":
        return `${exit.keyword ?? "jump"} b${exit.to}`;
      case "branch":
        return `${exit.isLoop ? "while" : "if"} ${this.operand(exit.condition)} b${exit.ifTrue} else b${exit.ifFalse}`;
      case "switch": {
        const cases = exit.cases.map(
          ({ least, most, to }) => `${least === most ? least : `${least}..${most}`} b${to}, `,
        );
        return `switch ${this.operand(exit.value)}: ${cases.join("")}else b${exit.otherwise}`;
      }
      case "return":
        return exit.value ? `return ${this.operand(exit.value)}` : "return";
      case "throw":
        return "throw";
    }
  }
}

/** One line for each block. `&x` is a local's address, `@x` a global's, `#X` an unseen constant, `%1` a temporary. */
export function printProcedure(procedure: Procedure): string {
  const printer = new Printer(procedure);
  const blocks = procedure.blocks.map(({ instructions, exit }, index) => {
    return `b${index}: ${[...instructions.map((instruction) => printer.instruction(instruction)), printer.exit(exit)].join("; ")}`;
  });
  const nested = procedure.nested.map((inner) => `lambda\n${printProcedure(inner).replace(/^/gm, "  ")}`);
  return [...blocks, ...nested].join("\n");
}
