import type * as S from "../source/syntax.js";
import { Jumps } from "./jumps.js";
import { canThrow, constantTruth, findNested, mayNest, type Nested, spanWithout } from "./nested.js";
import type { NodeKind } from "./types.js";
import { type ControlFlow, type Draft, NEVER, Point, Wiring } from "./wiring.js";

const NONE: readonly never[] = [];
const CATCH_ALL = /^(java\.lang\.)?(Throwable|Exception)$/;
/** Control skips at most this many `#if` blocks in a row, or each would have an edge to all later ones. */
const MAX_SKIPPED_BLOCKS = 16;

interface OpenSwitch {
  readonly node: Draft;
  readonly end: Point;
  readonly results: Draft[] | undefined;
  hasDefault: boolean;
}

/** A function's nodes and the control flow between them. */
export function buildControlFlow(source: S.SourceFunction): ControlFlow {
  return new FlowBuilder(source).build();
}

class FlowBuilder {
  private readonly wiring: Wiring;
  private readonly end = new Point();
  private jumps: Jumps;
  private openSwitch: OpenSwitch | undefined = undefined;
  private skipped: { readonly end: Point; readonly count: number } | undefined = undefined;

  constructor(private readonly source: S.SourceFunction) {
    this.wiring = new Wiring(source.tokens);
    this.jumps = new Jumps(this.wiring, this.end);
  }

  build(): ControlFlow {
    const { wiring, source } = this;
    wiring.leave(wiring.place("entry", [source.signature], source.parameters));
    this.statement(source.body);
    wiring.flowTo(this.end);
    wiring.place("exit", NONE, NONE);
    return wiring.finish();
  }

  /** `labels` are those written directly before the statement. */
  private statement(statement: S.Statement, labels: readonly string[] = NONE): void {
    const { wiring } = this;
    switch (statement.kind) {
      case "block":
        for (const inner of statement.body) this.statement(inner);
        break;
      case "expression":
      case "declaration":
      case "unparsed":
        this.simple(statement);
        break;
      case "if":
        this.branch(statement);
        break;
      case "while":
      case "do":
      case "for":
      case "foreach":
        this.loop(statement, labels);
        break;
      case "switch":
        this.switch(statement, undefined);
        break;
      case "case":
        this.case(statement);
        break;
      case "labelled": {
        const end = new Point();
        this.jumps.defineLabel(statement.label);
        this.jumps.enclosures.push({ kind: "labelled", labels: [statement.label], end });
        this.statement(statement.body, [...labels, statement.label]);
        this.jumps.enclosures.pop();
        wiring.flowTo(end);
        break;
      }
      case "alternatives":
        this.alternatives(statement);
        break;
      case "try":
        this.try(statement);
        break;
      case "synchronized":
        wiring.leave(this.node("expression", statement.head, [statement.lock], statement));
        this.statement(statement.body);
        break;
      default: {
        const kind = statement.kind === "return" || statement.kind === "throw" ? statement.kind : "jump";
        this.jumps.jump(this.node(kind, statement, statement.value ? [statement.value] : NONE, statement), statement);
        wiring.at = new Point();
      }
    }
  }

  /** A GNU nested function has no tokens besides its lambda's, so it needs no node of its own. */
  private simple(statement: S.Simple): void {
    const { kind, first, last, expressions } = statement;
    const only = expressions[0];
    if (only?.kind === "lambda" && only.first === first && only.last === last) this.lambda(only, []);
    else if (first <= last) this.wiring.leave(this.node(kind, statement, expressions, statement));
  }

  /** Places a node, after the statements nested in its expressions. `holes` are parts of `span` with their own nodes. */
  private node(
    kind: NodeKind,
    span: S.Span,
    expressions: readonly S.Expression[],
    syntax: S.Syntax | undefined,
    holes: readonly S.Span[] = NONE,
  ): Draft {
    const nested = mayNest(this.source, span) ? findNested(expressions) : NONE;
    const node =
      nested.length > 0
        ? this.host(nested, (inner) =>
            this.wiring.place(kind, spanWithout(span, [...holes, ...inner]), expressions, syntax),
          )
        : this.wiring.place(
            kind,
            holes.length > 0 ? spanWithout(span, holes) : [{ first: span.first, last: span.last }],
            expressions,
            syntax,
          );
    if (kind !== "throw" && this.jumps.insideTry) {
      const java = this.source.language === "java";
      if (kind === "unparsed" || expressions.some((part) => canThrow(part, java))) this.jumps.raise(node, false);
    }
    return node;
  }

  private host(nested: readonly Nested[], place: (inner: S.Span[]) => Draft): Draft {
    const { wiring } = this;
    const results: Draft[] = [];
    const heads: Draft[] = [];
    for (const { syntax, optional } of nested) {
      if (syntax.kind === "lambda") heads.push(this.lambda(syntax, results));
      else if (syntax.kind === "embedded") {
        const [start, end] = [wiring.at, new Point()];
        if (optional) wiring.at = wiring.fork(start, new Point());
        if (syntax.body.kind === "switch") this.switch(syntax.body, results);
        else this.valueOf(syntax.body, results);
        if (optional) wiring.flowTo(wiring.fork(start, end));
      }
    }
    const node = place(nested.map(({ syntax }) => (syntax.kind === "embedded" ? syntax.body : syntax)));
    for (const result of results) wiring.values.push([result, node]);
    for (const head of heads) if (head.expressions.length > 0) wiring.values.push([node, head]);
    return node;
  }

  /** Builds a body whose last expression is its value. */
  private valueOf(body: S.Statement, results: Draft[]): void {
    this.statement(body);
    const last = this.wiring.drafts[this.wiring.drafts.length - 1];
    if (last.kind === "expression" && last.syntax === (body.kind === "block" ? body.body.at(-1) : body)) {
      results.push(last);
    }
  }

  /** A lambda is a loop, since its body runs any number of times. Its head defines the parameters. */
  private lambda(lambda: S.Lambda, results: Draft[]): Draft {
    const { wiring, jumps, openSwitch } = this;
    const start = wiring.at;
    const head = wiring.place("loop", spanWithout(lambda, [lambda.body]), lambda.parameters, lambda);
    wiring.leave(head, "true");
    this.jumps = new Jumps(wiring, start);
    this.openSwitch = undefined;
    if (lambda.body.kind === "block") this.statement(lambda.body);
    else this.valueOf(lambda.body, results);
    for (const result of this.jumps.results) results.push(result);
    this.jumps = jumps;
    this.openSwitch = openSwitch;
    wiring.flowTo(start);
    wiring.leave(head, "false");
    return head;
  }

  private branch(first: S.If): void {
    const { wiring } = this;
    const end = new Point();
    let link: S.Statement | undefined = first;
    for (; link?.kind === "if"; link = link.alternative) {
      const node = this.node("condition", link.head, [link.condition], link, link.setup && [this.setup(link.setup)]);
      wiring.leave(node, "true");
      this.statement(link.consequence);
      wiring.flowTo(end);
      wiring.leave(node, "false");
    }
    if (link) this.statement(link);
    wiring.flowTo(end);
  }

  /** Builds a statement that stands inside another's head, and returns its tokens. The head keeps the semicolon. */
  private setup(statement: S.Statement): S.Span {
    if (statement.last < statement.first) return statement;
    const last = statement.last - (this.source.tokens[statement.last].text === ";" ? 1 : 0);
    const span = { first: statement.first, last };
    if ("expressions" in statement)
      this.wiring.leave(this.node(statement.kind, span, statement.expressions, statement));
    else this.statement(statement);
    return span;
  }

  private loop(loop: S.While | S.For | S.Foreach, labels: readonly string[]): void {
    const { wiring } = this;
    const holes = loop.kind === "for" ? loop.setup.map((statement) => this.setup(statement)) : [];
    const updates = loop.kind === "for" ? loop.updates : NONE;
    const updateSpan = updates.length > 0 ? { first: updates[0].first, last: updates[updates.length - 1].last } : null;
    if (updateSpan) holes.push(updateSpan);
    const [test, body, again, end] = [new Point(), new Point(), new Point(), new Point()];
    wiring.flowTo(loop.kind === "do" ? body : test, test);

    const evaluated = loop.kind === "foreach" ? [loop.source, ...loop.targets] : loop.condition ? [loop.condition] : [];
    const truth = loop.kind === "foreach" ? undefined : !loop.condition || constantTruth(loop.condition);
    const node = this.node("loop", loop.head, evaluated, loop, holes);
    if (truth !== false || loop.kind !== "do") wiring.edge(node, body, "true");
    wiring.edge(node, end, truth ? NEVER : "false");

    wiring.at = body;
    this.jumps.enclosures.push({ kind: "loop", labels, end, again });
    this.statement(loop.body);
    this.jumps.enclosures.pop();
    wiring.flowTo(again);
    if (updateSpan) wiring.leave(this.node("expression", updateSpan, updates, undefined));
    wiring.flowTo(test, end);
  }

  /** A switch expression has `results`, and always takes one of its cases. */
  private switch(statement: S.Switch, results: Draft[] | undefined): void {
    const { wiring, openSwitch: outer } = this;
    const holes = statement.setup && [this.setup(statement.setup)];
    const node = this.node("switch", statement.head, [statement.selector], statement, holes);
    const open: OpenSwitch = { node, end: new Point(), results, hasDefault: false };
    this.openSwitch = open;
    wiring.at = new Point();
    const placed = wiring.drafts.length;
    this.jumps.enclosures.push({ kind: "switch", end: open.end, results });
    this.statement(statement.body);
    this.jumps.enclosures.pop();
    this.leaveArm(open, open.end);
    this.openSwitch = outer;
    if ((!open.hasDefault && !results) || wiring.drafts.length === placed) wiring.edge(node, open.end, "false");
  }

  private leaveArm(open: OpenSwitch, resume: Point): void {
    const last = this.wiring.drafts[this.wiring.drafts.length - 1];
    if (last.kind === "expression" && this.wiring.at.reached) open.results?.push(last);
    this.wiring.flowTo(open.end, resume);
  }

  private case(marker: S.Case): void {
    const { wiring, openSwitch: open } = this;
    if (open) {
      if (marker.arrow) this.leaveArm(open, new Point());
      wiring.flowTo(wiring.edge(open.node, new Point()));
      open.hasDefault ||= marker.isDefault;
    }
    const node = this.node("case", marker, marker.values, marker);
    if (open && marker.values.some((value) => value.kind !== "literal" && declares(value))) {
      wiring.values.push([open.node, node]);
    }
    wiring.leave(node);
  }

  private alternatives({ arms, exhaustive }: S.Alternatives): void {
    const { wiring } = this;
    const [start, end] = [wiring.at, new Point()];
    const count = this.skipped?.end === start ? this.skipped.count + 1 : 1;
    const bounds = arms.map((arm): [Point, Point] => {
      const first = wiring.fork(start, new Point());
      first.reached = start.reached;
      wiring.at = first;
      this.statement(arm);
      wiring.flowTo(new Point());
      const last = wiring.at;
      wiring.flowTo(end);
      return [first, last];
    });
    if (arms.length === 0 || (!exhaustive && count <= MAX_SKIPPED_BLOCKS)) {
      wiring.fork(start, end);
      this.skipped = { end, count };
    }
    wiring.at = end;
    // No statement decides which arm is compiled, so none should control them.
    let previous = start;
    if (!bounds.every(([, last]) => last.reached)) return;
    for (const [first, last] of bounds) {
      wiring.detour(previous, first);
      previous = last;
    }
  }

  /** There is one copy of a `finally`, which goes on to wherever any of the ways into it was heading. */
  private try(statement: S.Try): void {
    const { wiring, jumps } = this;
    const [start, end] = [wiring.at, new Point()];
    const placed = wiring.drafts.length;
    const finalizerStart = new Point();
    wiring.at = finalizerStart;
    if (statement.finalizer) this.statement(statement.finalizer);
    const finalizerEnd = wiring.drafts.length > placed ? wiring.at : undefined;
    if (finalizerEnd) jumps.enclosures.push({ kind: "finally", start: finalizerStart, end: finalizerEnd });

    const starts = statement.handlers.map(() => new Point());
    const catchesAll = statement.handlers.some((handler) => this.catchesAll(handler));
    jumps.enclosures.push({ kind: "handlers", starts, catchesAll });
    wiring.at = start;
    for (const resource of statement.resources) this.setup(resource);
    const opened = wiring.drafts.length;
    this.statement(statement.body);
    // Operators and constructors throw too, so a handler is never left without a way in.
    if (starts.some((point) => !point.reached) && opened < wiring.drafts.length)
      jumps.raise(wiring.drafts[opened], false);
    jumps.enclosures.pop();
    statement.handlers.forEach((handler, index) => {
      wiring.flowTo(end, starts[index]);
      wiring.leave(this.node("catch", handler.head, handler.parameter ? [handler.parameter] : NONE, handler));
      this.statement(handler.body);
    });
    wiring.flowTo(end);

    if (!finalizerEnd) return;
    jumps.enclosures.pop();
    wiring.flowTo(finalizerStart, end.reached ? wiring.fork(finalizerEnd, new Point()) : new Point());
  }

  private catchesAll({ parameter, head }: S.Catch): boolean {
    if (parameter) return this.source.language === "java" && CATCH_ALL.test(parameter.variable.type.base);
    return this.source.tokens[head.last - 1]?.text === "...";
  }
}

/** Whether a case's value is a pattern, whose variables take their values from the selector. */
function declares(value: S.Expression): boolean {
  return value.kind === "declarator" || ("items" in value && value.items.some(declares));
}
