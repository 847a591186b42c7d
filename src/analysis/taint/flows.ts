import { isDeepStrictEqual } from "node:util";
import { Recent } from "../../base/recent.js";
import type { Hazard } from "../hazard.js";
import type { Callee, Field, Global } from "../ir/instructions.js";
import { calleeOf, DeclaredCallee, definitionsIn, type JavaDefinition } from "../ir/java/definitions.js";
import type { Harm } from "../library/java/rows.js";
import type { JavaClasspath } from "../project/java/classpath.js";
import type { Recorded, Recorder } from "../project/java/recorder.js";
import { append } from "../project/memo.js";
import { type AttributeWriters, attributeWriters, leftInAttribute } from "./attributes.js";
import type { FlowChecker, FlowRule, Watcher } from "./checker.js";
import { escaped } from "./escapers.js";
import { explore } from "./explore.js";
import { initialOf } from "./fields.js";
import { NO_LABELS } from "./labels.js";
import { mapperSummary, providedSummary, providerOf } from "./mappers.js";
import type { Place } from "./places.js";
import { resolved } from "./resolvers.js";
import { type Context, type Labelled, Run, STATICS, WEAK, type World } from "./run.js";
import { type Summary, summarise } from "./summary.js";
import { FARTHEST_SOURCE, type Glance, Survey, type Threat, withinLimits } from "./survey.js";
import type { Value } from "./values.js";

/** How many calls deep labelled data is followed. This also ends every recursion. */
const DEEPEST = 12;
/** The same below a callee that is no mere wrapper. It is then run for fewer depths. */
const DEEPEST_BELOW_WORK = 6;
const LONGEST_WRAPPER = 150;
/** The same for a `WEAK` label, which seldom goes far to its sink. */
const DEEPEST_WEAK = 3;
/** The same for the method that sets an attribute. */
const DEEPEST_ATTRIBUTE = 4;
/** By the depth that is left: the most tokens of a callee that is followed. */
const LONGEST_FOLLOWED: readonly number[] = [-1, 300, 600, 1500, Infinity];
/** A callee that has nothing to do with input is followed only if it is this short, for the constants that it gives. */
const LONGEST_PLAIN = 120;
/** Past so many functions, the summaries that were used longest ago are dropped, and made again as they are needed. */
const MOST_SUMMARISED = 6000;

const NO_CONSTANTS: Context["constants"] = [];

export interface Analysed {
  readonly summary: Summary | undefined;
  readonly hazards: readonly Hazard[];
  readonly isCut: boolean;
  readonly context: Context | undefined;
  /** The depths to which its calls could be followed with this result. */
  readonly least: number;
  readonly most: number;
}

/** Texts are many, so only a short function that tests or sends something by one is run anew for each. */
function mattering(body: JavaDefinition, constants: Context["constants"]): Context["constants"] {
  if (constants.length === 0) return NO_CONSTANTS;
  const usesText = (): boolean =>
    body.size <= LONGEST_WRAPPER &&
    ["matches", "compile", "setContentType", "startsWith"].some((name) => body.mentions(name));
  const kept = constants.map((each) => (typeof each === "string" && !usesText() ? undefined : each));
  return kept.some((each) => each !== undefined) ? kept : NO_CONSTANTS;
}

function isSetup({ method }: JavaDefinition): boolean {
  if (!method) return true;
  const { name, modifiers } = method.syntax;
  return (
    /^(new|init|initialize|afterPropertiesSet)$/.test(name) ||
    modifiers.annotations.some((each) => each.name === "PostConstruct")
  );
}

export class Flows {
  readonly recorder: Recorder;
  private readonly rules: Map<Harm, FlowRule[]> = new Map();
  private readonly watchers: readonly Watcher[];
  readonly survey: Survey;
  private readonly mappers: WeakMap<Callee, Recorded<Summary | undefined>> = new WeakMap();
  private readonly attributes: Map<JavaClasspath, Recorded<AttributeWriters>> = new Map();
  private readonly analysed: Recent<Recorded<Analysed>[], JavaDefinition> = new Recent(MOST_SUMMARISED, () => 1);

  constructor(
    private readonly classpath: JavaClasspath,
    readonly checkers: readonly FlowChecker[],
    threats: readonly Threat[],
    glance: Glance,
  ) {
    this.watchers = checkers.flatMap(({ watcher }) => watcher ?? []);
    this.recorder = classpath.recorder;
    this.survey = new Survey(classpath.libraries, checkers, threats, this.recorder, glance);
    for (const rule of checkers.flatMap(({ rules }) => rules))
      if ("harms" in rule) for (const harm of rule.harms) append(this.rules, harm, rule);
  }

  /** Throws a `LimitError` for a function that is past a limit. */
  hazardsOf(definition: JavaDefinition): Pick<Analysed, "hazards" | "isCut"> {
    return this.survey.isWorthRunning(definition)
      ? this.run(definition, undefined, DEEPEST)
      : { hazards: [], isCut: false };
  }

  /** With no `context`, it is run as an entry, for its own hazards. */
  private analyse(definition: JavaDefinition, context: Context | undefined, depth: number): Analysed {
    const isSame = ({ value: { context: other, least, most } }: Recorded<Analysed>): boolean =>
      least <= depth &&
      depth <= most &&
      other?.labelled === context?.labelled &&
      other?.receiver === context?.receiver &&
      (other?.constants === context?.constants || isDeepStrictEqual(other?.constants, context?.constants));
    const known = this.analysed.get(definition)?.find(isSame);
    if (known) return this.recorder.use(known);
    const recorded = this.recorder.record(() => this.run(definition, context, depth));
    this.analysed.set(definition, [...(this.analysed.get(definition) ?? []), recorded]);
    return recorded.value;
  }

  private run(definition: JavaDefinition, context: Context | undefined, depth: number): Analysed {
    const isEntry = context === undefined;
    let [least, most] = [0, Infinity];
    const follow = (
      body: JavaDefinition,
      given: Labelled | undefined,
      wanted: number,
      constants: Context["constants"] = [],
      receiver?: Context["receiver"],
    ): Summary | undefined => {
      const needed = LONGEST_FOLLOWED.findIndex((longest) => body.size <= longest);
      if (depth < needed) {
        most = Math.min(most, needed - 1);
        return undefined;
      }
      const deepest = body.size > LONGEST_WRAPPER ? Math.min(wanted, DEEPEST_BELOW_WORK) : wanted;
      const inner = withinLimits(() =>
        this.analyse(
          body,
          given === undefined
            ? given
            : {
                labelled: given,
                constants: mattering(body, constants),
                receiver: receiver && survey.outlineOf(body).callsSelf ? receiver : undefined,
              },
          Math.min(depth - 1, deepest),
        ),
      );
      least = Math.max(least, needed, (inner?.least ?? depth - 1) + 1);
      if ((inner?.most ?? depth - 1) < deepest) most = Math.min(most, (inner?.most ?? depth - 1) + 1);
      return inner?.summary;
    };
    const fields = new Map<Field | Global, Value | undefined>();
    let setUp: readonly Place[] | undefined;
    const { classpath, survey } = this;
    const world: World = {
      checkers: this.checkers,
      watchers: this.watchers,
      rules: this.rules,
      classpath,
      isHostile: (kind) => survey.isHostile(kind),
      summaryOf: (callee, { labelled: given, constants, receiver }, literals) => {
        if (!(callee instanceof DeclaredCallee)) return undefined;
        const body = callee.definition();
        const provider = !body && given ? providerOf(callee.method, classpath) : undefined;
        const providing = provider && calleeOf(provider).definition();
        if (providing)
          return providedSummary(callee.method, provider, follow(providing, STATICS - 1, DEEPEST), classpath);
        if (!body)
          return given
            ? this.recorder.remember(this.mappers, callee, () => mapperSummary(callee.method, classpath))
            : undefined;
        const spelt = literals && survey.takesSecret(body) ? literals : 0;
        if (given && !(given & WEAK)) return follow(body, given | spelt, DEEPEST, constants, receiver);
        if (given || spelt) return follow(body, given | spelt | WEAK, DEEPEST_WEAK);
        if (survey.gives(body, FARTHEST_SOURCE)) return follow(body, 0, FARTHEST_SOURCE);
        return body.size <= LONGEST_PLAIN ? follow(body, 0, 1) : undefined;
      },
      initialOf: (field) => {
        if (!fields.has(field)) {
          const summaryOf = (writer: JavaDefinition): Summary | undefined => follow(writer, undefined, 2);
          fields.set(
            field,
            initialOf(
              field,
              classpath.libraries,
              (writer, isText) =>
                (survey.fills(writer) || (isText && survey.isExposed(writer))) &&
                // A writer that goes on to call this function reports the flow itself.
                !(isEntry && withinLimits(() => survey.outlineOf(writer))?.callees.includes(definition)),
              summaryOf,
            ),
          );
        }
        return fields.get(field);
      },
      securedAtSetup: () => {
        setUp ??= definitionsIn(definition.owner)
          .filter((each) => each !== definition && isSetup(each))
          .flatMap((each) => follow(each, 0, 2)?.secured ?? []);
        return setUp;
      },
      leftInAttribute: (name, key) => {
        const writers = this.recorder.remember(this.attributes, classpath, () => attributeWriters(classpath));
        const [writer, other] = writers.get(name) ?? [];
        const isFilled = writer && !other && writer !== definition && survey.fills(writer, FARTHEST_SOURCE);
        const summary = isFilled ? follow(writer, undefined, DEEPEST_ATTRIBUTE) : undefined;
        return summary ? leftInAttribute(summary, key) : NO_LABELS;
      },
    };
    const { name, owners, path, method } = definition;
    const site = { line: method?.syntax.line ?? definition.startLine, column: 1 };
    const entry = isEntry ? survey.inputsOf(definition) : undefined;
    const run = new Run({ procedure: survey.procedureOf(definition), name, owners, path, site, entry, context }, world);
    const { state, result } = explore(run);
    const isPublic = !isEntry && method?.has("public") && survey.entryOf(definition).inputs.includes("parameter");
    const summary = summarise(
      state,
      result && resolved(definition, run.subject.procedure, escaped(run, definition, result)),
      run.needs,
      run.isCut,
      (need) => Boolean(isPublic) && run.reportsToLibrary(need),
    );
    const hazards = isEntry ? this.checkers.reduce((kept, each) => each.sift?.(kept, run) ?? kept, run.hazards()) : [];
    return {
      summary: { ...summary, thrown: run.exceptions.escaping() },
      hazards,
      isCut: run.isCut,
      context,
      least,
      most,
    };
  }
}
