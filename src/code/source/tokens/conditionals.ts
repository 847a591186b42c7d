import { checkDepth, MAX_SCOPE_DEPTH } from "../limits.js";
import type { Token } from "../syntax.js";
import type { Directive, Lexed, Unclosed } from "./lexer.js";

interface Arm {
  readonly start: number;
  end: number;
  dead: boolean;
  readonly groups: Group[];
}

interface Group {
  readonly opening: Directive;
  readonly arms: Arm[];
  /** What the first arm tests, less any negation, so that `#ifdef A` and `#ifndef A` get opposite answers. */
  readonly subject: string;
  readonly negated: boolean;
  exhaustive: boolean;
}

/** An `#if` whose arms were all kept, each as its first and last token. */
export interface KeptGroup {
  readonly arms: readonly (readonly [Token, Token])[];
  readonly exhaustive: boolean;
}

/** One way through a file's conditionals. */
export interface Configuration {
  readonly tokens: readonly Token[];
  /** By first token, outermost first. */
  readonly kept: ReadonlyMap<Token, readonly KeptGroup[]>;
}

function openArm({ position, words }: Directive): Arm {
  const test = words.filter((word) => word !== "(" && word !== ")");
  const dead = test[1] === "0" && (test.length === 2 || (test[2] === "&&" && !test.includes("||")));
  return { start: position, end: position, dead, groups: [] };
}

function openGroup(directive: Directive): Group {
  const [name, ...rest] = directive.words;
  const test = rest.filter((word) => word !== "defined" && word !== "(" && word !== ")");
  const inverted = test.length === 2 && test[0] === "!";
  const subject = test.slice(inverted ? 1 : 0).join(" ");
  return {
    opening: directive,
    arms: [openArm(directive)],
    subject,
    negated: inverted || name === "ifndef",
    exhaustive: false,
  };
}

/** A lone function may start or end inside a conditional, so unmatched directives are tolerated. */
function nestGroups({ tokens, directives }: Lexed): { file: Arm; open: Group[] } {
  const file: Arm = { start: 0, end: tokens.length, dead: false, groups: [] };
  const open: Group[] = [];
  for (const directive of directives) {
    const name = directive.words[0] ?? "";
    const group = open.at(-1);
    const arm = group?.arms.at(-1) ?? file;
    if (name === "if" || name === "ifdef" || name === "ifndef") {
      const inner = openGroup(directive);
      arm.groups.push(inner);
      checkDepth(open.push(inner), MAX_SCOPE_DEPTH);
    } else if (group && (name === "endif" || name === "else" || name.startsWith("elif"))) {
      arm.end = directive.position;
      if (name === "endif") open.pop();
      else group.arms.push(openArm(directive));
      if (name === "else") group.exhaustive = true;
    }
  }
  for (const { arms } of open) {
    const last = arms[arms.length - 1];
    last.end = tokens.length;
    // Nothing tells where an `#if 0` was meant to end, so what follows may be live.
    last.dead = false;
  }
  return { file, open };
}

export function unclosedConditionals(lexed: Lexed): Unclosed[] {
  return nestGroups(lexed).open.map(({ opening: { words, line } }) => ({ what: `#${words[0]}`, line }));
}

function isBalanced(tokens: readonly Token[]): boolean {
  let depth = 0;
  for (const { text } of tokens) {
    if (text === "{" || text === "(") depth++;
    else if ((text === "}" || text === ")") && --depth < 0) return false;
  }
  return depth === 0;
}

function endsStatement(token: Token | undefined): boolean {
  return token === undefined || token.text === ";" || token.text === "}" || token.text === "{" || token.text === ":";
}

function holdsWholeStatements(arm: readonly Token[]): boolean {
  return endsStatement(arm.at(-1)) && arm[0]?.text !== "else" && arm[0]?.text !== "{";
}

class Chooser {
  readonly kept = new Map<Token, KeptGroup[]>();
  private readonly assumed = new Map<string, boolean>();

  constructor(
    private readonly tokens: readonly Token[],
    private readonly unseenBraces: ReadonlySet<Token>,
  ) {}

  expand(arm: Arm, before: Token | undefined): Token[] {
    const result: Token[] = [];
    let at = arm.start;
    for (const group of arm.groups) {
      for (; at < group.arms[0].start; at++) result.push(this.tokens[at]);
      for (const token of this.choose(group, result.at(-1) ?? before)) result.push(token);
      at = group.arms[group.arms.length - 1].end;
    }
    for (; at < arm.end; at++) result.push(this.tokens[at]);
    return result;
  }

  /** Keeps every arm where they can stand one after another, and otherwise one. */
  private choose(group: Group, before: Token | undefined): Token[] {
    const live = group.arms.filter((arm) => !arm.dead);
    const expanded = live.map((arm) => this.expand(arm, before));
    const filled = expanded.filter((arm) => arm.length > 0);
    if (filled.length === 0) return [];
    if (filled.every(isBalanced)) {
      if (endsStatement(before) && filled.every(holdsWholeStatements)) {
        if (live.length > 1 || !group.exhaustive) this.keep(filled, group.exhaustive && filled.length === live.length);
        return filled.length === 1 ? filled[0] : filled.flat();
      }
      return expanded[this.firstUnseen(live)] ?? filled[0];
    }
    if (live.length < group.arms.length) return expanded[0];
    // Arms that open or close brackets only fit together if equal tests get equal answers.
    const assumed = this.assumed.get(group.subject);
    const wanted = Math.max(0, this.firstUnseen(live));
    const chosen = assumed === undefined ? wanted : assumed === group.negated ? Math.max(1, wanted) : 0;
    this.assumed.set(group.subject, (chosen === 0) !== group.negated);
    return expanded[chosen] ?? [];
  }

  private firstUnseen(arms: readonly Arm[]): number {
    if (this.unseenBraces.size === 0) return -1;
    return arms.findIndex((arm) => this.tokens.slice(arm.start, arm.end).some((token) => this.unseenBraces.has(token)));
  }

  private keep(arms: readonly Token[][], exhaustive: boolean): void {
    const group: KeptGroup = { arms: arms.map((arm) => [arm[0], arm[arm.length - 1]]), exhaustive };
    this.kept.set(arms[0][0], [group, ...(this.kept.get(arms[0][0]) ?? [])]);
  }
}

function collectLiveBraces(tokens: readonly Token[], arm: Arm, braces: Set<Token>): void {
  for (const inner of arm.groups.flatMap((group) => group.arms)) {
    for (let at = inner.start; at < inner.end; at++) {
      if (tokens[at].text !== "{") continue;
      if (inner.dead) braces.delete(tokens[at]);
      else braces.add(tokens[at]);
    }
    if (!inner.dead) collectLiveBraces(tokens, inner, braces);
  }
}

/**
 * The ways through a file's conditionals that between them show every opening brace, and so every function. Most files
 * need one. Code under `#if 0` is in none.
 */
export function* configurationsOf(lexed: Lexed): Generator<Configuration> {
  const { file } = nestGroups(lexed);
  if (file.groups.length === 0) {
    yield { tokens: lexed.tokens, kept: new Map() };
    return;
  }
  const unseen = new Set<Token>();
  collectLiveBraces(lexed.tokens, file, unseen);
  for (let first = true; first || unseen.size > 0; first = false) {
    const chooser = new Chooser(lexed.tokens, first ? new Set() : unseen);
    const tokens = chooser.expand(file, undefined);
    const unseenBefore = unseen.size;
    for (const token of tokens) if (token.text === "{") unseen.delete(token);
    if (!first && unseen.size === unseenBefore) return;
    yield { tokens, kept: chooser.kept };
  }
}
