/** An inherited method runs on an object of a subclass, so its calls on `this` cannot reach that subclass's siblings. */
import type { Call, Callee, Procedure } from "../ir/instructions.js";
import type { JavaCall } from "../ir/java/builder.js";
import { calleeOf, DeclaredCallee } from "../ir/java/definitions.js";
import type { ClassSymbol } from "../ir/java/symbols.js";
import type { Run } from "./run.js";

function extendsClass(declared: ClassSymbol, base: ClassSymbol): boolean {
  return declared !== base && declared.lineage.some((each) => each.declared === base);
}

/** Whether it is a call of one of the project's methods on the procedure's own object. */
export function isOnSelf({ isMethod }: Procedure, { receiver, arguments: [object] }: JavaCall): boolean {
  return isMethod && receiver !== undefined && object.value.op === "register" && object.value.register === 0;
}

/** What the function's caller knows of the class of this call's object, if that is more than the call's text says. */
function inherited({ subject: { context, procedure } }: Run, call: JavaCall): ClassSymbol | undefined {
  const known = context?.receiver;
  return known && isOnSelf(procedure, call) && extendsClass(known, call.receiver as ClassSymbol) ? known : undefined;
}

/** The bodies that a virtual call can reach. None if it is direct, or if they are too many. */
export function targetsIn(run: Run, call: Call, callee: Callee): readonly Callee[] {
  const known = call.dispatch && inherited(run, call);
  const own =
    known && callee instanceof DeclaredCallee
      ? run.world.classpath.targetsOf(known, callee.method, run.subject.path)
      : [];
  return own.length > 0 ? own.map(calleeOf) : (call.dispatch?.targets() ?? []);
}

/** The class of the call's object, if it inherits `target`. A local class is made anew by each lowering, so it is not. */
export function receiverOf(run: Run, call: JavaCall, target: Callee): ClassSymbol | undefined {
  const known = inherited(run, call) ?? call.receiver;
  const inherits =
    known && !known.isLocal && target instanceof DeclaredCallee && extendsClass(known, target.method.owner);
  return inherits ? known : undefined;
}
