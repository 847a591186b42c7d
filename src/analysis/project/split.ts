import { findFunctions } from "../../code/source/c/functions.js";
import { checkDepth, MAX_SCOPE_DEPTH } from "../../code/source/limits.js";
import type { FunctionSite } from "../../code/source/site.js";
import type { Span } from "../../code/source/syntax.js";
import { macroRank } from "../../code/source/tokens/declarations.js";
import { TAGS } from "../../code/source/tokens/keywords.js";
import { PackedTokens } from "../../code/source/tokens/packed.js";
import { TokenRun } from "../../code/source/tokens/run.js";
import type { Dialect } from "./macros.js";
import { append } from "./memo.js";
import { namesIn } from "./names.js";

/** One declaration's place among a file's tokens. */
export interface Piece extends Span {
  readonly owners: readonly string[];
  /** Present for a function with a body. */
  readonly site?: FunctionSite;
  /** A function that no other file can call. */
  readonly isStatic?: boolean;
  /** It has the word `static`, outside any brackets. */
  readonly saysStatic?: boolean;
  /** It names a struct or class without saying what is in it. */
  readonly isForward?: boolean;
}

const MARKER = /(?:^|_)(?:BEGIN|END|NAMESPACE|PUSH|POP)(?:_|$)/;

const NO_RUN = new TokenRun([]);
const NO_TOKENS = PackedTokens.of([]);

/** In source order. */
export function sitesIn(run: TokenRun, dialect: Dialect): FunctionSite[] {
  return findFunctions(run, dialect).sort((a, b) => a.first - b.first);
}

/** A run of tokens, cut into declarations that are found by name. */
export class Split {
  readonly functions: Piece[] = [];
  readonly bodies = new Map<string, Piece[]>();
  readonly declared = new Map<string, Piece[]>();
  /** The declared names that cannot be macros which a declaration only uses. */
  readonly certain = new Set<string>();
  readonly initialised = new Map<string, Piece[]>();
  readonly bases: (readonly [base: string, derived: string])[] = [];
  /** Macros that stand alone and may open or close a namespace. */
  readonly markers: Span[] = [];
  /** These three are needed only while it is cut. */
  private run: TokenRun;
  private readonly sites: Map<number, FunctionSite>;
  private readonly outermost = new Map<FunctionSite, Piece>();

  /** `tokens` are the run's, for a split whose declarations will be read. */
  constructor(
    run: TokenRun,
    dialect: Dialect,
    readonly tokens: PackedTokens = NO_TOKENS,
  ) {
    this.run = run;
    const sites = sitesIn(run, dialect);
    this.sites = new Map(sites.map((site) => [site.first, site]));
    this.scope(0, run.length - 1, [], false, 0);
    for (const site of sites) {
      const piece = this.outermost.get(site) ?? { first: site.first, last: site.last, owners: site.owners, site };
      this.functions.push(piece);
      append(this.bodies, site.name, piece);
    }
    this.run = NO_RUN;
    this.sites.clear();
    this.outermost.clear();
  }

  private scope(first: number, last: number, owners: readonly string[], isHidden: boolean, depth: number): void {
    checkDepth(depth, MAX_SCOPE_DEPTH);
    const { run } = this;
    let start = first;
    // The declaration's first `namespace`. A file of a table's rows has thousands of braces that would each seek it.
    let keyword = -1;
    for (let at = first; at <= last; ) {
      const text = run.text(at);
      if (text === "namespace" && keyword < start) keyword = at;
      const site = this.sites.get(at);
      const macroEnd = at === start && !site ? this.afterLoneMacro(at) : at;
      const opened = text === "{" ? this.namespacesOpened(keyword < start ? -1 : keyword, at) : undefined;
      if (site) {
        this.other(start, at - 1, owners);
        this.definition(site, isHidden);
        at = site.last + 1;
      } else if (macroEnd > at) {
        this.other(at, macroEnd - 1, owners);
        at = macroEnd;
      } else if (opened) {
        const close = run.partner(at) > at ? run.partner(at) : last + 1;
        const isUnnamed = run.text(at - 1) === "namespace";
        this.scope(at + 1, close - 1, [...owners, ...opened], isHidden || isUnnamed, depth + 1);
        at = close + 1;
      } else if (text === ";" || text === "}") this.other(start, text === ";" ? at++ : at++ - 1, owners);
      else {
        at = run.next(at);
        continue;
      }
      start = at;
    }
    this.other(start, last, owners);
  }

  private namespacesOpened(keyword: number, brace: number): string[] | undefined {
    const { run } = this;
    if (run.kind(brace - 1) === "string" && run.text(brace - 2) === "extern") return [];
    if (keyword < 0 || run.kind(keyword) !== "keyword") return undefined;
    const names: string[] = [];
    for (let at = keyword + 1; run.isIdentifier(at); at += 2) {
      names.push(run.text(at));
      if (run.text(at + 1) !== "::") break;
    }
    return names;
  }

  /** The position after a macro that stands alone at `at`, with no semicolon; `at` itself if none does. */
  private afterLoneMacro(at: number, onlyMarker: boolean = false): number {
    const { run } = this;
    if (!run.isIdentifier(at)) return at;
    const name = run.text(at);
    const isCall = run.text(at + 1) === "(";
    const end = isCall ? run.next(at + 1) : at + 1;
    const gap = end < run.length ? run.tokens[end].line - run.tokens[end - 1].endLine : 2;
    if (gap === 0 || (end < run.length && !run.isWord(end) && run.text(end) !== "}")) return at;
    if (MARKER.test(name)) {
      this.markers.push({ first: at, last: end - 1 });
      return end;
    }
    if (onlyMarker) return at;
    const following = run.text(end);
    if ((gap > 1 && (isCall || macroRank(name) > 0)) || following === "typedef" || following === "template") return end;
    // `API(int)` above `f(void);` gives its type, and `__printf(1, 2)` is an attribute.
    const isType = run.isIdentifier(end) && macroRank(following) === 0 && !run.isWord(end + 1);
    return isCall && !isType && !name.startsWith("__") ? end : at;
  }

  private definition(site: FunctionSite, isHidden: boolean): void {
    const { run } = this;
    let { first } = site;
    for (let end = this.afterLoneMacro(first, true); end > first && end < site.body; ) {
      first = end;
      end = this.afterLoneMacro(first, true);
    }
    const saysStatic = run.find("static", first, site.body) >= 0;
    const isStatic = isHidden || saysStatic || run.text(first) === "STATIC";
    const piece: Piece = { first, last: site.last, owners: site.owners, site, isStatic, saysStatic };
    this.outermost.set(site, piece);
    append(this.declared, site.name, piece);
    if (run.text(first) !== site.name && macroRank(site.name) === 0) this.certain.add(site.name);
  }

  private other(first: number, last: number, owners: readonly string[]): void {
    if (last <= first) return;
    const { run } = this;
    // `using std::size_t;` declares nothing new, and would hide what it names.
    if (run.text(first) === "using" && run.find("=", first, last) < 0) return;
    const { declared, enumerators, initialised, bases } = namesIn(run, { first, last });
    const isAlias = run.text(first) === "typedef" && last === first + 4 && run.text(last - 1) === run.text(last - 2);
    const isForward = TAGS.has(run.text(isAlias ? first + 1 : last - 2));
    const piece: Piece = { first, last, owners, isForward, saysStatic: run.find("static", first, last) >= 0 };
    for (const name of enumerators) this.certain.add(name);
    for (const name of declared) if (macroRank(name) === 0 && run.text(first + 1) !== "(") this.certain.add(name);
    if (run.text(first) === "typedef" && macroRank(run.text(last - 1)) < 2) this.certain.add(run.text(last - 1));
    for (const name of [...declared, ...enumerators])
      if (this.declared.get(name)?.at(-1) !== piece) append(this.declared, name, piece);
    for (const name of new Set(initialised)) append(this.initialised, name, piece);
    for (const pair of bases) this.bases.push(pair);
  }
}
