/** Whether the path engine could find anything in a procedure. It is far slower than this, and few procedures need it. */
import { Describer } from "../../engine/describe.js";
import { forEachOperand, successorsOf } from "../../engine/flow.js";
import type { Callee, Exit, Instruction, Operand, Procedure, Scalar } from "../../ir/instructions.js";
import type { Row } from "../../library/rows.js";

/** What a test compares with null or zero, and the block that it goes to if that is so. */
function testOf(exit: Exit): { subject: Operand; ifZero: number } | undefined {
  if (exit.op !== "branch" || (exit.condition.op !== "==" && exit.condition.op !== "!=")) return undefined;
  const { op, left, right, type } = exit.condition;
  const subject = isZero(right) ? left : isZero(left) ? right : undefined;
  return subject && type.bits > 1 ? { subject, ifZero: op === "==" ? exit.ifTrue : exit.ifFalse } : undefined;
}

function isZero(operand: Operand): boolean {
  return operand.op === "convert" ? isZero(operand.operand) : operand.op === "number" && operand.value === 0;
}

function isNumber({ kind }: Scalar): boolean {
  return kind === "integer" || kind === "float";
}

/** Only a division makes a number's being zero matter. */
function hasDivision({ blocks }: Procedure): boolean {
  let divides = false;
  const visit = (operand: Operand): void => {
    divides ||= (operand.op === "/" || operand.op === "%") && operand.right.op !== "number";
  };
  for (const { instructions, exit } of blocks) {
    for (const each of instructions) forEachOperand(each, visit);
    forEachOperand(exit, visit);
  }
  return divides;
}

/** What happens to a variable or a field, which is known by its spelling. */
interface Touch {
  readonly kind: "zeroed" | "set" | "dereferenced" | "divides";
  readonly name: string;
}

const ARITHMETIC: ReadonlySet<string> = new Set("+-*/%");

class Glance {
  readonly touches: readonly (readonly Touch[])[];
  readonly tests: readonly ({ name: string; ifZero: number } | undefined)[];
  computes = false;
  private readonly describer: Describer;

  constructor(
    private readonly procedure: Procedure,
    private readonly rowOf: (callee: Callee) => Row | undefined,
  ) {
    this.describer = new Describer(procedure);
    this.touches = procedure.blocks.map(({ instructions, exit }) => {
      const touches: Touch[] = [];
      for (const each of instructions) this.note(each, touches);
      this.note(exit, touches);
      return touches;
    });
    this.tests = procedure.blocks.map(({ exit }) => {
      const test = testOf(exit);
      return test && { name: this.describer.value(test.subject), ifZero: test.ifZero };
    });
  }

  /** Whether a use follows from a place in a block, with no assignment or test to rule it out. */
  reachesUse(name: string, start: number, offset: number): boolean {
    const open = new Set([start]);
    for (const block of open) {
      const touch = this.touches[block].find((each, at) => each.name === name && (block !== start || at >= offset));
      if (touch?.kind === "dereferenced" || touch?.kind === "divides") return true;
      if (touch) continue;
      const test = this.tests[block];
      for (const next of test?.name === name ? [test.ifZero] : successorsOf(this.procedure.blocks[block].exit))
        open.add(next);
    }
    return false;
  }

  private note(at: Instruction | Exit, touches: Touch[]): void {
    const add = (kind: Touch["kind"], operand: Operand): number =>
      touches.push({ kind, name: this.describer.value(operand) });
    forEachOperand(at, (operand) => {
      if (operand.op === "field" || operand.op === "element") add("dereferenced", operand.base);
      else if ((operand.op === "/" || operand.op === "%") && operand.right.op !== "number")
        add("divides", operand.right);
      this.computes ||= ARITHMETIC.has(operand.op);
    });
    if (at.op === "call" && at.callee.op === "function" && this.rowOf(at.callee.callee)?.dereferences)
      add("dereferenced", at.arguments[0].value);
    const name =
      at.op === "set"
        ? this.procedure.registers[at.to].name
        : at.op === "store"
          ? this.describer.place(at.address)
          : undefined;
    if (name !== undefined && (at.op === "set" || at.op === "store"))
      touches.push({ kind: isZero(at.value) ? "zeroed" : "set", name });
  }
}

export function isWorthExploring(procedure: Procedure, rowOf: (callee: Callee) => Row | undefined): boolean {
  let [hasZero, hasNull, hasInput, parses] = [false, false, false, false];
  for (const { instructions, exit } of procedure.blocks) {
    if (exit.op === "branch" && "left" in exit.condition && testOf(exit)) {
      hasZero = true;
      hasNull ||= !isNumber(exit.condition.type);
    }
    for (const each of instructions) {
      const row = each.op === "call" && each.callee.op === "function" ? rowOf(each.callee.callee) : undefined;
      if (row?.mayFail) return true;
      if ((each.op === "set" || each.op === "store") && isZero(each.value)) {
        hasZero = true;
        hasNull ||= !isNumber(each.op === "set" ? procedure.registers[each.to].type : each.type);
      }
      hasInput ||= row?.source !== undefined;
      parses ||= row?.value === "number";
    }
  }
  if (!hasNull && !(hasInput && parses) && !(hasZero && hasDivision(procedure))) return false;
  const glance = new Glance(procedure, rowOf);
  if (hasInput && parses && glance.computes) return true;
  const [used, tested] = [new Set<string>(), new Set<string>()];
  return glance.touches.some((touches, block) => {
    for (const [at, { kind, name }] of touches.entries()) {
      if (kind === "zeroed" && glance.reachesUse(name, block, at + 1)) return true;
      if (kind === "dereferenced") used.add(name);
      else used.delete(name);
    }
    const test = glance.tests[block];
    if (!test || test.name.endsWith(")")) return false;
    const isLate = used.has(test.name) && !tested.has(test.name);
    tested.add(test.name);
    return isLate || glance.reachesUse(test.name, test.ifZero, 0);
  });
}
