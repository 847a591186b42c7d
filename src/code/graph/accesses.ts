import type * as S from "../source/syntax.js";
import { Aliases } from "./aliases.js";
import { FILLED_ARGUMENT, isConstant, isWritablePointer } from "./call-effects.js";
import { shortCircuits } from "./nested.js";
import { type Access, type AccessKind, isUse, Place } from "./places.js";
import type { FunctionGraph, GraphNode } from "./types.js";

type Nodes = Pick<FunctionGraph, "source" | "nodes">;

export interface NodeAccesses {
  readonly definitions: Access[];
  readonly uses: Access[];
}

/** What each node defines and uses, by node id. */
export function definitionsAndUses(graph: Nodes): NodeAccesses[] {
  const byNode = graph.nodes.map((): NodeAccesses => ({ definitions: [], uses: [] }));
  for (const access of findAccesses(graph)) byNode[access.node][isUse(access) ? "uses" : "definitions"].push(access);
  return byNode;
}

/** Every read and write, by node and then in the order of evaluation. */
export function findAccesses({ source, nodes }: Nodes): Access[] {
  const finder = new AccessFinder(source.language);
  for (const node of nodes) finder.visit(node);
  return finder.finish();
}

class AccessFinder {
  private readonly accesses: Access[] = [];
  private readonly roots = new Map<S.Variable | string, Place>();
  private readonly aliases = new Aliases();
  private node = 0;
  private uninitialised = false;
  /** How many `&&`, `||` and `?:` may skip the expression being visited. */
  private guards = 0;

  constructor(private readonly language: S.Language) {}

  visit({ id, kind, expressions, syntax }: GraphNode): void {
    this.node = id;
    this.uninitialised = kind === "declaration";
    const tested = kind === "condition" || kind === "switch" || (kind === "loop" && syntax?.kind !== "foreach");
    for (const expression of expressions) this.value(expression, tested ? "read" : "escape");
    if (syntax?.kind !== "foreach" || syntax.targets.length > 0 || syntax.source.kind !== "call") return;
    for (const argument of syntax.source.arguments) {
      if (argument.kind === "name" && argument.variable) this.add(this.locate(argument), "mayWrite");
    }
  }

  /** Only now is it known which names the function treats as pointers. */
  finish(): Access[] {
    const kept = this.accesses.filter(
      ({ kind, place }) =>
        kind !== "call" || place.name !== undefined || isWritablePointer(place.parent as Place, this.language),
    );
    return this.aliases
      .expand(kept)
      .map((access) =>
        (access.kind === "write" || access.kind === "step") && !access.place.single
          ? { node: access.node, place: access.place, kind: "mayWrite" }
          : access,
      );
  }

  private add(place: Place | undefined, kind: AccessKind): Place | undefined {
    const skippable = this.guards > 0 && (kind === "write" || kind === "step");
    if (place) this.accesses.push({ node: this.node, place, kind: skippable ? "mayWrite" : kind });
    return place;
  }

  /** Evaluates an expression. Returns the place that holds its value, or the pointer that it is an offset from. */
  private value(expression: S.Expression, use: "read" | "escape"): Place | undefined {
    switch (expression.kind) {
      case "name":
      case "member":
      case "index":
        return this.add(this.locate(expression), use);
      case "call":
        this.call(expression.callee, expression.arguments);
        return undefined;
      case "unary":
        if (expression.operator === "*") return this.add(this.locate(expression), use);
        if (expression.operator === "&") this.add(this.locate(expression.operand), use);
        else if (expression.operator === "delete") this.call(undefined, [expression.operand]);
        else if (expression.operator !== "sizeof") this.value(expression.operand, "read");
        return undefined;
      case "binary":
        return this.binary(expression, use);
      case "assignment":
        return this.assign(expression);
      case "update":
        return this.step(this.add(this.locate(expression.operand), use));
      case "declarator":
        return this.declare(expression);
      case "cast": {
        const place = this.value(expression.operand, use);
        if (place && expression.type.pointers > 0 && !place.variable) place.followed = true;
        return place;
      }
      case "conditional":
        this.value(expression.condition, expression.consequence ? "read" : use);
        this.guards++;
        if (expression.consequence) this.value(expression.consequence, use);
        this.value(expression.alternative, use);
        this.guards--;
        return undefined;
      case "new":
        this.call(undefined, expression.arguments);
        return undefined;
      case "list":
      case "opaque":
        for (const item of expression.items) this.value(item, "escape");
        return undefined;
      default:
        return undefined;
    }
  }

  private binary({ operator, left, right }: S.Binary, use: "read" | "escape"): Place | undefined {
    if (operator === "+" || operator === "-") {
      const base = this.value(left, use);
      this.value(right, use);
      if (base && this.language !== "java") base.indexed = true;
      return base;
    }
    // C++ streams and strings overload the shifts.
    const shift = this.language === "cpp" && (operator === "<<" || operator === ">>");
    const stream = this.value(left, shift || operator === "instanceof" ? "escape" : "read");
    const guard = shortCircuits(operator) ? 1 : 0;
    this.guards += guard;
    const last = this.value(right, shift ? "escape" : operator === "," ? use : "read");
    this.guards -= guard;
    if (operator === ">>" && shift && stream && isInputStream(stream)) {
      this.add(last, "mayWrite");
      return stream;
    }
    return operator === "," ? last : undefined;
  }

  /** The place that an expression names. Reads what it takes to find it, such as `p` and `i` in `p->a[i]`. */
  private locate(expression: S.Expression): Place | undefined {
    switch (expression.kind) {
      case "name":
        return this.root(expression.variable ?? expression.text);
      case "member": {
        const { object, field } = expression;
        if (this.isThis(object)) return this.root(field);
        return (expression.arrow || this.language === "java" ? this.follow(object) : this.locate(object))?.field(field);
      }
      case "index": {
        const element = this.follow(expression.object);
        if (element?.parent && element.name === undefined) element.parent.indexed = true;
        this.value(expression.index, "read");
        return element;
      }
      case "unary":
        if (expression.operator === "*") return this.follow(expression.operand);
        break;
      case "cast":
        return this.locate(expression.operand);
    }
    this.value(expression, "escape");
    return undefined;
  }

  /** Evaluates a pointer, and gives the place that it points to. */
  private follow(pointer: S.Expression): Place | undefined {
    const operand = addressed(pointer);
    if (operand) return this.locate(operand);
    const place = this.value(pointer, "read");
    if (place) place.followed = true;
    return place?.target();
  }

  private root(key: S.Variable | string): Place {
    let place = this.roots.get(key);
    if (!place) {
      place = typeof key === "string" ? new Place(key, undefined, undefined) : new Place(key.name, undefined, key);
      place.indexed = typeof key !== "string" && key.type.dimensions > 0;
      this.roots.set(key, place);
    }
    return place;
  }

  private isThis(expression: S.Expression): boolean {
    return this.language !== "c" && expression.kind === "name" && expression.text === "this";
  }

  private step(place: Place | undefined): Place | undefined {
    if (place) place.indexed = true;
    return this.add(place, "step");
  }

  private assign({ operator, target, value }: S.Assignment): Place | undefined {
    if (operator !== "=") {
      this.value(value, "escape");
      return this.step(this.add(this.locate(target), "read"));
    }
    const local = target.kind === "name" && target.variable;
    if (local) return this.add(this.store(this.root(local), value), "write");
    this.value(value, "escape");
    return this.add(this.locate(target), "write");
  }

  private declare({ variable, sizes, value }: S.Declarator): Place | undefined {
    for (const size of sizes) this.value(size, "read");
    if (variable.type.reference && value && variable.storage !== "parameter") {
      // A reference is another name for its place.
      const original = this.add(this.locate(value), "escape");
      if (original) this.roots.set(variable, original);
      return this.add(this.root(variable), original ? "mayWrite" : "write");
    }
    const place = value ? this.store(this.root(variable), value) : this.root(variable);
    if (variable.storage === "static") return this.add(place, "mayWrite");
    return this.add(place, !value && this.uninitialised ? "declare" : "write");
  }

  /** Evaluates the value given to a local, and notes where that makes it point. */
  private store(local: Place, value: S.Expression): Place {
    const operand = addressed(value);
    const place = operand ? this.add(this.locate(operand), "escape") : this.value(value, "escape");
    if (operand) this.aliases.assign(local, place);
    else if (place?.variable?.type.dimensions) this.aliases.assign(local, place.target());
    else if (place?.variable) this.aliases.copy(local, place);
    else if (value.kind !== "literal") this.aliases.assign(local, undefined);
    return local;
  }

  private call(callee: S.Expression | undefined, args: readonly S.Expression[]): void {
    const written: (Place | undefined)[] = [];
    if (callee?.kind === "member" && this.language !== "c") written.push(this.receiver(callee));
    else if (callee && (callee.kind !== "name" || callee.variable)) this.value(callee, "read");
    const filled = callee?.kind === "name" ? FILLED_ARGUMENT.get(callee.text) : undefined;
    for (let index = 0; index < args.length; index++) {
      const operand = addressed(args[index]);
      const place = operand ? this.add(this.locate(operand), "escape") : this.value(args[index], "escape");
      if (!place || (operand && isConstant(place))) continue;
      if (index === filled && !operand && !place.variable) place.followed = true;
      written.push(operand ? place : place.target());
    }
    for (const place of written) this.add(place, "call");
  }

  /** Reads the object of a method call, and gives what the method may change. */
  private receiver({ object, arrow }: S.Member): Place | undefined {
    if (this.isThis(object)) return undefined;
    const place = this.value(object, "escape");
    if (!place) return undefined;
    if (!arrow && this.language !== "java") return isConstant(place) ? undefined : place;
    place.followed = true;
    return place.target();
  }
}

/** The `x` of `&x`, under any casts. */
function addressed(expression: S.Expression): S.Expression | undefined {
  if (expression.kind === "cast") return addressed(expression.operand);
  return expression.kind === "unary" && expression.operator === "&" ? expression.operand : undefined;
}

function isInputStream({ name, variable }: Place): boolean {
  return variable ? variable.type.base.endsWith("stream") : /^(std::)?w?cin$/.test(name ?? "");
}
