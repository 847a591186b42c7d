/** Java's syntax. Declarations are read at once, and bodies stay spans of tokens until they are lowered. */
import type { Span } from "../../../code/source/syntax.js";

export interface TypeName {
  /** As written, with dots. A wildcard is its bound. */
  readonly name: string;
  readonly parameters: readonly TypeName[];
  readonly dimensions: number;
}

export interface TypeVariable {
  readonly name: string;
  readonly bound?: TypeName;
}

export interface AnnotationSyntax {
  readonly name: string;
  readonly line: number;
  /** By element. A lone value is `value`. */
  readonly values: Readonly<Record<string, Span>>;
}

export interface Modifiers {
  readonly words: readonly string[];
  readonly annotations: readonly AnnotationSyntax[];
}

export interface VariableSyntax {
  readonly name: string;
  /** The position of its name. */
  readonly at: number;
  /** Absent for a lambda's parameter that states none. */
  readonly type?: TypeName;
  readonly modifiers: Modifiers;
}

export interface FieldSyntax extends VariableSyntax {
  readonly type: TypeName;
  readonly value?: Span;
}

export interface MethodSyntax {
  /** `new` for a constructor. */
  readonly name: string;
  readonly modifiers: Modifiers;
  readonly variables: readonly TypeVariable[];
  readonly returns?: TypeName;
  readonly parameters: readonly FieldSyntax[];
  readonly isVariadic: boolean;
  readonly body?: Span;
  /** Of its name. */
  readonly line: number;
  readonly startLine: number;
  readonly endLine: number;
}

export interface ClassSyntax {
  readonly kind: "class" | "interface" | "enum" | "record";
  /** Empty for an anonymous class. */
  readonly name: string;
  readonly modifiers: Modifiers;
  readonly variables: readonly TypeVariable[];
  /** The superclass, if it names one, comes first. */
  readonly supertypes: readonly TypeName[];
  readonly fields: FieldSyntax[];
  readonly methods: MethodSyntax[];
  readonly classes: ClassSyntax[];
  /** What runs when the class or an object is made, in order: blocks, fields' values, and an enum's constants. */
  readonly initialisers: Initialiser[];
}

export interface Initialiser {
  readonly isStatic: boolean;
  readonly span: Span;
  readonly field?: FieldSyntax;
  readonly startLine: number;
  readonly endLine: number;
}

export interface FileSyntax {
  readonly package: string;
  /** Each may end in `.*`. */
  readonly imports: readonly string[];
  readonly staticImports: readonly string[];
  readonly classes: readonly ClassSyntax[];
  /** The lines of declarations that were not understood. */
  readonly unread: readonly number[];
}

export type Literal = string | number | boolean | null;

/** `at` is the position of the token that stands for it: a name, an operator or a keyword. */
export type Expression = { readonly at: number } & (
  | { readonly is: "literal"; readonly value: Literal; readonly type: string }
  | { readonly is: "name"; readonly name: string }
  /** `of` names an outer class, or an interface. */
  | { readonly is: "this" | "super"; readonly of?: string }
  | { readonly is: "member"; readonly target: Expression; readonly name: string }
  | { readonly is: "call"; readonly target?: Expression; readonly name: string; readonly given: readonly Expression[] }
  | { readonly is: "new"; readonly type: TypeName; readonly given: readonly Expression[]; readonly body?: ClassSyntax }
  | {
      readonly is: "array";
      readonly type?: TypeName;
      readonly sizes: readonly Expression[];
      readonly items: readonly Expression[];
    }
  | { readonly is: "index"; readonly target: Expression; readonly index: Expression }
  | { readonly is: "unary"; readonly operator: string; readonly operand: Expression; readonly isPostfix?: boolean }
  | { readonly is: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  /** `operator` is what stands before the `=`. */
  | { readonly is: "assign"; readonly operator: string; readonly target: Expression; readonly value: Expression }
  | { readonly is: "choice"; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly is: "cast"; readonly type: TypeName; readonly operand: Expression }
  | { readonly is: "instanceof"; readonly operand: Expression; readonly pattern: Pattern }
  | { readonly is: "class"; readonly type: TypeName }
  | { readonly is: "lambda"; readonly parameters: readonly VariableSyntax[]; readonly body: Statement }
  | { readonly is: "reference"; readonly target: Expression; readonly name: string }
  | { readonly is: "switch"; readonly value: Expression; readonly cases: readonly Case[] }
);

export type Of<Kind extends Expression["is"]> = Extract<Expression, { is: Kind }>;

export interface Pattern {
  readonly type: TypeName;
  readonly name?: string;
  /** Of a record. */
  readonly parts: readonly Pattern[];
}

export interface Case {
  readonly at: number;
  readonly labels: readonly Expression[];
  readonly pattern?: Pattern;
  readonly guard?: Expression;
  readonly isDefault: boolean;
  /** Written with an arrow, so it does not fall through. */
  readonly isRule: boolean;
  readonly body: readonly Statement[];
}

export interface Local extends VariableSyntax {
  readonly type: TypeName;
  readonly value?: Expression;
}

export interface Handler {
  readonly variable: Local;
  readonly body: Statement;
}

export type Statement = { readonly at: number } & (
  | { readonly is: "block"; readonly statements: readonly Statement[] }
  | { readonly is: "expression"; readonly value: Expression }
  | { readonly is: "locals"; readonly locals: readonly Local[] }
  | { readonly is: "class"; readonly declared: ClassSyntax }
  | {
      readonly is: "if";
      readonly arms: readonly { readonly test: Expression; readonly body: Statement }[];
      readonly otherwise?: Statement;
    }
  | {
      readonly is: "loop";
      readonly start: readonly Statement[];
      readonly test?: Expression;
      readonly steps: readonly Expression[];
      readonly body: Statement;
      readonly testsLast: boolean;
    }
  | { readonly is: "each"; readonly variable: Local; readonly source: Expression; readonly body: Statement }
  | { readonly is: "switch"; readonly value: Expression; readonly cases: readonly Case[] }
  | {
      readonly is: "try";
      readonly resources: readonly Statement[];
      readonly body: Statement;
      readonly handlers: readonly Handler[];
      readonly last?: Statement;
    }
  | { readonly is: "return" | "throw" | "yield" | "assert"; readonly value?: Expression }
  | { readonly is: "break" | "continue"; readonly label?: string }
  | { readonly is: "labelled"; readonly label: string; readonly body: Statement }
  | { readonly is: "unread" }
);
