import { Effort } from "../../code/source/effort.js";
import { DEFAULT_THRESHOLD, type Hazard, type Step } from "../hazard.js";
import type { Callee, Field, Global, Procedure, Site } from "../ir/instructions.js";
import type { ClassSymbol } from "../ir/java/symbols.js";
import type { Harm } from "../library/java/rows.js";
import type { JavaClasspath } from "../project/java/classpath.js";
import type { Entry } from "../project/java/entries.js";
import type { FlowChecker, FlowRule, Report, Watcher } from "./checker.js";
import { doubtOf, isConfined } from "./doubts.js";
import { Exceptions } from "./exceptions.js";
import { changed, covers, EXPOSED, harmsOf, type Kind, type Label, stepsOf } from "./labels.js";
import { whole } from "./memory.js";
import { Place, type Root } from "./places.js";
import type { State } from "./state.js";
import type { Need, Summary } from "./summary.js";
import { isMarkup } from "./texts.js";
import type { Value } from "./values.js";

/** A bit for each parameter, the object first. The last ones share one, and `STATICS` stands for all static fields. */
export type Labelled = number;
export const STATICS: Labelled = 1 << 20;

/** None of the labels is hostile input. */
export const WEAK: Labelled = STATICS << 1;

export function bitOf(parameter: number): Labelled {
  return 1 << Math.min(parameter, 19);
}

/** What a function is told of a call. It is summarised once for each. */
export interface Context {
  /** No other inputs are followed. */
  readonly labelled: Labelled;
  /** By parameter: a truth value, a null or a text that the caller spells out, or an earlier one that is the same object. */
  readonly constants: readonly (number | string | { readonly sameAs: number } | undefined)[];
  /** The class of the object, if it inherits the function. */
  readonly receiver?: ClassSymbol;
}

/** What a run may ask about the code around its function. */
export interface World {
  readonly checkers: readonly FlowChecker[];
  readonly watchers: readonly Watcher[];
  readonly rules: ReadonlyMap<Harm, readonly FlowRule[]>;
  readonly classpath: JavaClasspath;
  isHostile(kind: Kind): boolean;
  /** `literals` are the arguments that the source spells out. Undefined if it is not followed. */
  summaryOf(callee: Callee, context: Context, literals: Labelled): Summary | undefined;
  /** What the rest of the project may have left in a field. */
  initialOf(field: Field | Global): Value | undefined;
  /** What the constructors and initialisers of the function's class secure. */
  securedAtSetup(): readonly Place[];
  /** The input in a request's attribute, if just one other method of the project sets it. */
  leftInAttribute(name: string, key: Value): readonly Label[];
}

export interface Subject {
  readonly procedure: Procedure;
  readonly name: string;
  readonly owners: readonly string[];
  readonly path: string;
  /** Of its name. */
  readonly site: Site;
  /** Present when it is run for its own hazards. Otherwise it is run for its callers, and its inputs are theirs. */
  readonly entry?: Entry;
  readonly context?: Context;
}

interface Found {
  readonly hazard: Hazard;
  /** Hazards that share one of these are one flaw. */
  readonly keys: readonly unknown[];
}

/** In tokens of the usual effort. */
const EFFORT_PER_BLOCK = 50;
export const DOUBT: number = 0.6;
/** Further sinks of one rule and source behind one call mostly repeat these, as the arms of a `switch` do, and are doubted. */
const MOST_SINKS = 3;
/** What fetches such an address opens a file. */
const LOCAL_URL = /^(jar:)?file:/;
const SETTINGS: ReadonlySet<Harm> = new Set(["object", "xml"]);

/** The analysis of one function: what its blocks share. */
export class Run {
  /** Of the registers that one call or load defines, which need no place in each state. */
  readonly temporaries: Value[] = [];
  /** By register: where each state keeps the others. */
  readonly slots: number[] = [];
  readonly slotCount: number;
  readonly effort: Effort;
  readonly needs: Need[] = [];
  readonly exceptions: Exceptions = new Exceptions();
  /** By parameter: the characters that the function looks for in it, one by one. */
  readonly sought: Map<Root, number> = new Map();
  /** The parameters whose characters it looks up in a table. */
  readonly tabled: Set<Root> = new Set();
  /** By call: what stands here for each object that its callees make. */
  readonly madeByCalls: Map<object, Map<Place, Place>> = new Map();
  /** What is being run. */
  at: { readonly site: Site };
  isCut = false;
  private readonly statics: Map<string, Place> = new Map();
  private readonly made: Map<unknown, Place> = new Map();
  private readonly found: Found[] = [];
  private readonly needsBySink: Map<string, Need[]> = new Map();

  constructor(
    readonly subject: Subject,
    readonly world: World,
  ) {
    const { blocks, parameters } = subject.procedure;
    let count = 0;
    for (; count < parameters; count++) this.slots[count] = count;
    for (const { instructions } of blocks)
      for (const each of instructions) if (each.op === "set") this.slots[each.to] ??= count++;
    this.slotCount = count;
    this.effort = new Effort(EFFORT_PER_BLOCK * blocks.length);
    this.at = subject.procedure;
  }

  staticPlace(id: string): Place {
    if (!this.statics.has(id)) this.statics.set(id, new Place(id));
    return this.statics.get(id) as Place;
  }

  staticPlaces(): Iterable<Place> {
    return this.statics.values();
  }

  /** The object that the present instruction makes. */
  newPlace(): Place {
    if (!this.made.has(this.at)) this.made.set(this.at, new Place(undefined));
    return this.made.get(this.at) as Place;
  }

  step(message: string): Step {
    return { path: this.subject.path, line: this.at.site.line, message };
  }

  /** `value` reaches a sink here. With `through`, that does harm only if the object is unsafe. */
  sink(state: State, harm: Harm, value: Value, actor: string, through?: Value): void {
    const rules = this.world.rules.get(harm);
    if (!rules) return;
    const sink = this.step(actor);
    if (state.isUntouched(value)) this.reachLiteral(harm, value, sink);
    for (const label of whole(state, value)) {
      // What is written among a page's tags goes into a page, whatever the writer is.
      if (!through) this.reach(state, { harm, label, through, sink });
      else if (harm === "html" && isMarkup(label.before) && through.labels.every(({ kind }) => kind !== "unsafe"))
        this.reach(state, { harm, label, through: undefined, sink });
      else for (const unsafe of whole(state, through)) this.reach(state, { harm, label, through: unsafe, sink });
    }
  }

  reachLiteral(harm: Harm, value: Value, sink: Step, via: readonly Step[] = []): void {
    for (const rule of value.isLiteral && this.subject.entry ? (this.world.rules.get(harm) ?? []) : []) {
      const evidence = rule.evidenceOfLiteral?.(value, harm, this, sink);
      if (evidence) this.report({ rule, evidence, steps: [...via, said(sink, rule)] });
    }
  }

  reach(state: State, need: Need): void {
    if (need.harm === "request" && LOCAL_URL.test(need.label.before)) {
      this.reach(state, { ...need, harm: "path" });
      return;
    }
    for (const watcher of this.world.watchers) watcher.onReach?.(this, state, need);
    const { harm, label, through, sink } = need;
    if (label.kind === "unsafe" || label.cleared & harmsOf([harm])) return;
    // A parser that is secured only on some paths is open on the others.
    const isSecured = through?.origin.within(state.secured);
    if (through && (!isUnsafeFor(through, harm) || isSecured || (isSecured === false && harm !== "xml"))) return;
    if (!through && SETTINGS.has(harm) && label.origin.within(state.secured) !== undefined) return;
    for (const rule of this.world.rules.get(harm) ?? []) {
      if (!rule.canHarm(label)) continue;
      if (!label.kind || (through && !through.kind))
        this.defer(isConfined(this, state, harm) ? { ...need, label: changed(label, { doubt: 2 }) } : need);
      // A public callee has reported its own parameter.
      else if (this.subject.entry && !(label.cleared & EXPOSED && /library|parameter/.test(label.kind))) {
        const evidence = rule.evidenceOf ? rule.evidenceOf(label, harm, this, sink) : label.kind;
        if (evidence === undefined || !(evidence in rule.evidence)) continue;
        const steps = stepsOf(label.trail);
        const source = rule.isOnePerSource ? `${steps[0].path} ${steps[0].line} ${steps[0].message}` : undefined;
        const setting = stepsOf(through?.trail).slice(0, harm === "html" ? 0 : 1);
        const doubt = doubtOf(this, state, label, harm, steps);
        this.report({ rule, evidence, doubt, steps: [...steps, ...setting, said(sink, rule)] }, source);
      }
    }
  }

  /** Whether this sink would be a finding by default, were its label a library's parameter. */
  reportsToLibrary({ harm, label, sink }: Need): boolean {
    return (this.world.rules.get(harm) ?? []).some((rule) => {
      const evidence = rule.evidenceOf ? rule.evidenceOf({ ...label, kind: "library" }, harm, this, sink) : "library";
      return rule.evidence[evidence ?? ""] >= DEFAULT_THRESHOLD;
    });
  }

  report({ rule, evidence, steps, doubt = 0 }: Report, source?: string): void {
    const { line, column } = this.at.site;
    const last = steps[steps.length - 1];
    const key = `${rule.id} ${line} ${last.path} ${last.line}`;
    const score = rule.evidence[evidence] * DOUBT ** doubt;
    // Each line is told once, by its first step, but for the harm.
    const witness = steps.filter(
      (step, at) => step === last || step.line !== steps[at - 1]?.line || step.path !== steps[at - 1].path,
    );
    const hazard = { rule: rule.id, cwe: rule.cwe, key, evidence, score, line, column, witness };
    this.found.push({ hazard, keys: [key, ...(source === undefined ? [] : [`${rule.id} ${source}`])] });
  }

  /** Of several reports of one flaw, the likeliest and then the first is kept. */
  hazards(): Hazard[] {
    const seen = new Set<unknown>();
    const behind = new Map<string, number>();
    return this.found
      .toSorted((a, b) => b.hazard.score - a.hazard.score)
      .flatMap(({ hazard, keys }) => {
        const isNew = !keys.some((key) => seen.has(key));
        for (const key of keys) seen.add(key);
        if (!isNew) return [];
        const [source] = hazard.witness;
        const call = `${hazard.rule} ${hazard.line} ${hazard.column} ${source.line} ${source.path}`;
        behind.set(call, (behind.get(call) ?? 0) + 1);
        return (behind.get(call) as number) > MOST_SINKS ? { ...hazard, score: hazard.score * DOUBT ** 2 } : hazard;
      });
  }

  private defer(need: Need): void {
    const { harm, label, through, sink } = need;
    const key = `${harm} ${sink.line} ${sink.path}`;
    const kept = this.needsBySink.get(key) ?? [];
    if (kept.some((other) => covers(other.label, label) && other.through?.origin === through?.origin)) return;
    this.needsBySink.set(key, [...kept, need]);
    this.needs.push(need);
  }
}

export function isUnsafeFor({ kind, setting }: Label, what: string): boolean {
  return kind === undefined || (kind === "unsafe" && (setting === what || setting === ""));
}

function said(sink: Step, rule: FlowRule): Step {
  return { ...sink, message: `${sink.message} ${rule.does}.` };
}
