import { LimitError } from "../../code/source/limits.js";
import type { Span, Token } from "../../code/source/syntax.js";
import { TokenRun } from "../../code/source/tokens/run.js";
import type { Declaration, Expanded, Unit } from "../ir/c/unit.js";
import type { Catalogue } from "./catalogue.js";
import type { Configuration } from "./configuration.js";
import { FileDeclaration } from "./declaration.js";
import type { Evaluation } from "./evaluation.js";
import { expand } from "./expander.js";
import { MacroScope } from "./macro-scope.js";
import type { Dialect, Macro } from "./macros.js";
import { memo } from "./memo.js";
import { baseNameOf, isHeader, isRelated } from "./paths.js";
import { type Piece, Split } from "./split.js";
import type { Workspace } from "./workspace.js";

type Table = "declared" | "bodies" | "initialised";
type Declarations = readonly FileDeclaration[];

/** Bounds the files that one name makes us read. The nearest are read. */
const MOST_FILES = 16;
/** Stands for the text of an `#include` inside a declaration, when its file is not in the tree. */
function missingTextAt(tokens: readonly Token[], at: number): Pick<Token, "kind" | "text">[] {
  const word = { kind: "identifier", text: "__missing_include__" } as const;
  // Among statements it must end, or the next one would seem to be a declaration of that type.
  const isStatement = tokens[at - 1].text === ";" || (tokens[at - 1].text === "{" && tokens[at - 2]?.text === ")");
  return isStatement ? [word, { kind: "punctuation", text: ";" }] : [word];
}

export class FileUnit implements Unit {
  readonly path: string;
  readonly language: Dialect;
  readonly evaluation: Evaluation;
  private readonly catalogue: Catalogue;
  private readonly macros: MacroScope;
  private readonly made = new Map<Piece, FileDeclaration>();
  private readonly declarations = new Map<string, Declarations>();
  private readonly definitions = new Map<string, Declarations>();
  private readonly initialisers = new Map<string, Declarations>();
  private readonly aliases = new Map<string, readonly string[]>();
  private ownSplit: Split | undefined;
  private failure: LimitError | undefined;
  private ownFunctions: Declarations | undefined;
  private namespaces: { readonly start: number; readonly owners: readonly string[] }[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    readonly configuration: Configuration,
    readonly file: number,
  ) {
    this.catalogue = workspace.catalogue;
    this.path = this.catalogue.pathOf(file);
    this.language = configuration.build.dialect;
    this.evaluation = configuration.evaluationOf(file);
    this.macros = new MacroScope(configuration, this.evaluation, (name) => this.declares(name));
  }

  /** A file that is past a limit declares nothing to others. */
  get split(): Split {
    try {
      this.ownSplit ??= this.workspace.splitOf(this.evaluation);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.failure = error;
      this.ownSplit = new Split(new TokenRun([]), this.language);
    }
    return this.ownSplit;
  }

  /** Throws a `LimitError` for a file that is past a limit. */
  get functions(): Declarations {
    this.ownFunctions ??= this.split.functions.map((piece) => this.declarationOf(piece));
    if (this.failure) throw this.failure;
    return this.ownFunctions;
  }

  /** What a name expands to at the file's end. */
  macroOf(name: string): Macro | undefined {
    return this.macros.macroAt(name, Infinity);
  }

  knows(name: string): boolean {
    return this.split.declared.has(name) || this.evaluation.source.directives.definitions.has(name);
  }

  expand({ first, last }: Span, functionName: string): Expanded[] {
    const { language: dialect, path, macros } = this;
    const tokens = this.withIncludedText(this.split.tokens.slice(first, last + 1));
    const lineZero = functionName ? tokens[0].line - 1 : undefined;
    return expand(tokens, {
      dialect,
      path,
      functionName,
      lineZero,
      macroAt: (name, offset) => macros.macroAt(name, offset),
    });
  }

  /** An `#include` inside a declaration brings rows of a table, enumerators or statements. They stand at its place. */
  private withIncludedText(tokens: Token[]): Token[] {
    const [start, end] = [tokens[0].offset, tokens[tokens.length - 1].offset];
    const inside = this.evaluation.includes.filter(({ place }) => place > start && place < end);
    return inside.reduceRight((all, { place, included }) => {
      const at = all.findIndex(({ offset }) => offset > place);
      const { line, column } = all[at];
      const text = included?.source.tokens.within(included.segments).slice() ?? missingTextAt(all, at);
      const moved = text.map(({ kind, text }) => ({ kind, text, offset: place, line, endLine: line, column }));
      return [...all.slice(0, at), ...moved, ...all.slice(at)];
    }, tokens);
  }

  private declarationOf(piece: Piece): FileDeclaration {
    return memo(this.made, piece, () => {
      const outer = this.namespacesAt(piece.first);
      return new FileDeclaration(this, piece, outer.length > 0 ? [...outer, ...piece.owners] : piece.owners);
    });
  }

  /** The namespaces that macros have opened before a token. */
  private namespacesAt(position: number): readonly string[] {
    if (this.language === "c") return [];
    const open: string[][] = [];
    this.namespaces ??= this.split.markers.map((marker) => {
      const text = this.textOf(marker);
      for (const [brace, names] of text.matchAll(/(?:namespace ([\w :]*))?\{|\}/g)) {
        if (brace === "}") open.pop();
        else open.push(names?.match(/\w+/g) ?? []);
      }
      return { start: marker.first, owners: open.flat() };
    });
    return this.namespaces.findLast(({ start }) => start < position)?.owners ?? [];
  }

  private textOf(span: Span): string {
    try {
      return this.expand(span, "").reduce((text, token) => `${text} ${token.text}`, "");
    } catch (error) {
      if (error instanceof LimitError) return "";
      throw error;
    }
  }

  own(table: Table, name: string): FileDeclaration[] {
    return this.split[table].get(name)?.map((piece) => this.declarationOf(piece)) ?? [];
  }

  private unitOf(file: number): FileUnit {
    return this.workspace.unitOf(this.configuration, file);
  }

  private declares(name: string): boolean {
    const isIn = ({ split }: FileUnit): boolean => split.certain.has(name);
    return isIn(this) || this.evaluation.includedWith("declared", name).some((file) => isIn(this.unitOf(file)));
  }

  /** From the file itself and what it includes. */
  private inSight(table: Table, name: string): FileDeclaration[] {
    const files = this.catalogue.nearestFirst(this.evaluation.includedWith("declared", name), this.file);
    return [...this.own(table, name), ...files.flatMap((file) => this.unitOf(file).own(table, name))];
  }

  /** From the nearest header that has any, of those that the file does not include. */
  private borrowed(table: Table, name: string): Declarations {
    const { catalogue, file: from } = this;
    const isStandard = this.configuration.build.isStandard(name);
    if (isStandard && !isHeader(this.path)) return [];
    const files = catalogue[isStandard ? "headersInReach" : "nearestHeaders"]("declared", name, from).filter(
      (file) =>
        !this.evaluation.reaches(file) &&
        !(isStandard && catalogue.locationOf(file).isReplacement) &&
        (this.language === "cpp" || catalogue.index.files[file].dialect === "c"),
    );
    let forward: Declarations = [];
    for (const file of files.slice(0, MOST_FILES)) {
      const found = this.unitOf(file).own(table, name);
      if (found.some(({ piece }) => !piece.isForward)) return found;
      if (forward.length === 0) forward = found;
    }
    return forward;
  }

  /** Declarations are found as they are written, so also under each macro that expands to the name. */
  private underAnyName(name: string, find: (name: string) => Declarations): Declarations {
    const found = find(name);
    return found.length > 0 ? found : memo(this.aliases, name, () => this.aliasesOf(name)).flatMap(find);
  }

  private aliasesOf(name: string): readonly string[] {
    const files = this.evaluation.includedWith("aliased", name).map((file) => this.configuration.evaluationOf(file));
    if (this.catalogue.filesWith("aliased", name).includes(this.file)) files.push(this.evaluation);
    const aliases = files.flatMap(({ source }) => source.aliasesOf(name));
    return aliases.filter((alias) => this.macroOf(alias)?.body[0] === name);
  }

  declarationsOf(name: string): Declarations {
    return memo(this.declarations, name, () =>
      this.underAnyName(name, (written) => {
        const isComplete = ({ piece }: FileDeclaration): boolean => !piece.isForward;
        const found = this.inSight("declared", written);
        if (!found.some(isComplete)) found.push(...this.borrowed("declared", written));
        // In C++ a function of the project may only overload a standard one.
        const isOverload = ({ kind, owners }: Declaration): boolean => kind === "function" && owners.length === 0;
        if (!found.some(isComplete) || (this.language === "cpp" && found.every(isOverload)))
          found.push(...(this.configuration.build.prelude?.own("declared", written) ?? []));
        return [...found.filter(isComplete), ...found.filter((one) => !isComplete(one))];
      }),
    );
  }

  definitionsOf(name: string, owner?: string): Declarations {
    return this.underAnyName(name, (written) => {
      const qualified = owner ? `${owner}::${written}` : written;
      this.workspace.record("definitions", qualified);
      return memo(this.definitions, qualified, () => this.findDefinitions(written, owner));
    });
  }

  private findDefinitions(name: string, owner: string | undefined): Declarations {
    const isWanted = ({ owners }: Declaration): boolean => !owner || owners.at(-1) === owner;
    const near = this.inSight("bodies", name).filter(isWanted);
    // Some overloads may be in a header and the others in its source file.
    if (near.length > 0 && (this.language === "c" || (!owner && near[0].unit === this))) return near;
    const borrowed = near.length === 0 && isHeader(this.path) ? this.borrowed("bodies", name).filter(isWanted) : [];
    // The file that a header borrows from may be a test with its own stand-in.
    if (borrowed.some(({ piece }) => piece.isStatic || this.language === "cpp")) return borrowed;
    const isExported = (one: FileDeclaration): boolean =>
      isWanted(one) && !one.piece.isStatic && (this.language === "cpp" || one.owners.length === 0);
    const files = this.filesElsewhere(this.catalogue.exportersOf(name, owner), name);
    const found = [
      ...near,
      ...files.flatMap((file) => this.workspace.unitFor(file, this).own("bodies", name).filter(isExported)),
    ];
    if (found.length > 0) return found;
    for (const file of [this.file, ...this.evaluation.includedWith("declared", name), ...files]) {
      // What a macro or a library stands in for in this configuration is not the function that is called.
      if (this.configuration.build.isStandard(name) || !this.workspace.hasBody(file, name)) continue;
      for (const { unit } of this.workspace.coverageOf(file).parts) {
        const later = unit.own("bodies", name).filter(files.includes(file) ? isExported : isWanted);
        if (later.length > 0) return later;
      }
    }
    return this.configuration.build.prelude?.own("bodies", name).filter(isWanted) ?? [];
  }

  /** The files that may be linked with this one, nearest first. A stand-in for a standard function is not. */
  private filesElsewhere(files: readonly number[], name: string): readonly number[] {
    const { catalogue } = this;
    const origin = catalogue.locationOf(this.file);
    const isStandard = this.configuration.build.isStandard(name);
    const linked = files.filter((file) => {
      const location = catalogue.locationOf(file);
      if (file === this.file || this.evaluation.reaches(file) || !isRelated(location, origin)) return false;
      return !(isStandard && (location.isReplacement || baseNameOf(location.path) === `${name}.c`));
    });
    return catalogue.nearestFirst(linked, this.file).slice(0, MOST_FILES);
  }

  initialisersOf(name: string): Declarations {
    this.workspace.record("initialisers", name);
    return memo(this.initialisers, name, () => {
      const near = this.inSight("initialised", name);
      const isStatic = ({ piece }: FileDeclaration): boolean => piece.saysStatic === true;
      if (near.length > 0 || this.own("declared", name).some(isStatic)) return near;
      return this.filesElsewhere(this.catalogue.filesWith("initialised", name), name)
        .flatMap((file) => this.workspace.unitFor(file, this).own("initialised", name))
        .filter((found) => !isStatic(found));
    });
  }

  isAssigned(name: string, isStatic: boolean): boolean {
    // Whatever includes a file can assign its statics.
    if (!isStatic || this.catalogue.isIncludable(this.file)) return this.workspace.ask("assigned", name);
    const isOwn = (path: string): boolean =>
      path === this.path || this.evaluation.reaches(this.catalogue.fileAt(path) as number);
    return this.workspace.ask("assigners", name).some(isOwn);
  }

  lazy<Value>(make: () => Value): () => Value {
    return this.workspace.recorder.lazy(make);
  }

  dependOnAll(): void {
    this.workspace.record("outlines", "");
  }

  isMacroSomewhere(name: string): boolean {
    return this.catalogue.soughtBy(this.file, "defined", name).length > 0;
  }

  functionsStoredIn(field: string): readonly string[] {
    return this.workspace.ask("stored", field);
  }

  subclassesOf(name: string): readonly string[] {
    return this.workspace.ask("subclasses", name);
  }
}
