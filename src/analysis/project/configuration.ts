import type { Build } from "./build.js";
import type { Meaning } from "./conditions.js";
import { Evaluation } from "./evaluation.js";

/** What the command line, or the search for more arms, says of some names. One without a meaning is undefined. */
export type Settings = ReadonlyMap<string, Meaning>;

const DEEPEST = 100;

/** One assignment of the macros that a build leaves open, and each file's arms under it. */
export class Configuration {
  readonly settings: Settings;
  /**
   * The same, but no file borrows a macro from a header that it does not include. Lenders are evaluated there, so that
   * borrowing makes no circle.
   */
  readonly bare: Configuration | undefined;
  private readonly evaluations = new Map<number, Evaluation>();
  private readonly started = new Set<readonly number[]>();
  private depth = 0;

  /** It differs from its `parent` by `changes`, and shares the evaluations that do not depend on them. */
  constructor(
    readonly build: Build,
    /** The same in every project with these options, and enough to make it again. */
    readonly spelling: string,
    readonly changes: Settings,
    readonly parent?: Configuration,
    isBare: boolean = false,
  ) {
    this.settings = new Map([...(parent?.settings ?? []), ...changes]);
    this.bare = isBare ? undefined : new Configuration(build, spelling, changes, parent?.bare, true);
  }

  /** Files that include each other are always evaluated together and in one order, whichever is asked for. */
  evaluationOf(file: number): Evaluation {
    const known = this.evaluations.get(file);
    if (known) return known;
    const component = this.build.graph.componentOf(file);
    if (this.started.has(component)) return this.evaluate(file);
    // The order makes no difference to the result, and from the bottom up a long chain needs no stack.
    if (this.depth === DEEPEST) {
      this.depth++;
      for (const lower of this.build.graph.below(file)) this.evaluationOf(lower);
      this.depth--;
    }
    const { parent } = this;
    const inherited = parent && component.map((member) => parent.evaluationOf(member));
    if (inherited?.every((evaluation) => !this.isChanged(evaluation))) {
      for (const evaluation of inherited) this.evaluations.set(evaluation.file, evaluation);
      return inherited[component.indexOf(file)];
    }
    this.started.add(component);
    const members = component.map((member) => this.evaluationOf(member));
    while (members.filter((member) => member.catchUp()).length > 0);
    return members[component.indexOf(file)];
  }

  private isChanged({ inputs }: Evaluation): boolean {
    for (const name of this.changes.keys()) if (this.build.names.isIn(name, inputs)) return true;
    return false;
  }

  private evaluate(file: number): Evaluation {
    const evaluation = new Evaluation(this, file, this.build.sourceOf(file));
    this.evaluations.set(file, evaluation);
    this.depth++;
    evaluation.run();
    this.depth--;
    return evaluation;
  }
}
