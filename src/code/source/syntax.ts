/** The small vocabulary of statements and expressions that C, C++ and Java are all mapped onto. */

export type Language = "c" | "cpp" | "java";

export type TokenKind = "identifier" | "keyword" | "number" | "string" | "character" | "punctuation";

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  /** Offset into the source text, in UTF-16 units. */
  readonly offset: number;
  readonly line: number;
  readonly endLine: number;
  readonly column: number;
}

/** A run of a function's `tokens`, both ends included. It is empty when `last` is below `first`. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

/** A type as it is written. There are no headers, so a typedef stays a name. */
export interface TypeName {
  /** Without qualifiers or declarators: `unsigned int`, `struct inode`, `std::string`, `List<String>`. */
  readonly base: string;
  readonly pointers: number;
  /** Array dimensions. */
  readonly dimensions: number;
  /** A C++ reference. */
  readonly reference: boolean;
  /** The base type is `const`, so nothing is written through a pointer or reference to it. */
  readonly constant: boolean;
}

/** A parameter or local. Each declaration has one, so shadowing names are different objects. */
export interface Variable {
  readonly name: string;
  readonly type: TypeName;
  readonly storage: "parameter" | "local" | "static";
  /** The token that declares the name. */
  readonly token: number;
}

interface Node<Kind extends string> extends Span {
  readonly kind: Kind;
}

/** One declared name. It is an expression because conditions and Java patterns declare names too. */
export interface Declarator extends Node<"declarator"> {
  readonly variable: Variable;
  /** The array sizes that are written out. */
  readonly sizes: readonly Expression[];
  /** `T x(a, b)` has a `list` here. */
  readonly value?: Expression;
}

export interface Name extends Node<"name"> {
  /** Qualified names are whole: `std::cout`. `this` and `super` are names too. */
  readonly text: string;
  /** Absent for globals, fields, functions and macros. */
  variable?: Variable;
}

export interface Literal extends Node<"literal"> {
  readonly type: "number" | "string" | "character" | "boolean" | "null";
  readonly text: string;
}

/** `*`, `&`, `!`, `~`, `-`, `+`, `delete`, `co_await`, and `sizeof`, whose operand is not evaluated. */
export interface Unary extends Node<"unary"> {
  readonly operator: string;
  readonly operand: Expression;
}

/** `++` and `--`. */
export interface Update extends Node<"update"> {
  readonly operator: string;
  readonly prefix: boolean;
  readonly operand: Expression;
}

/** Includes `,`, `&&`, `||` and `instanceof`. */
export interface Binary extends Node<"binary"> {
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Assignment extends Node<"assignment"> {
  /** `=`, `+=` and so on. */
  readonly operator: string;
  readonly target: Expression;
  readonly value: Expression;
}

export interface Conditional extends Node<"conditional"> {
  readonly condition: Expression;
  /** Absent in GNU's `a ?: b`. */
  readonly consequence?: Expression;
  readonly alternative: Expression;
}

/** A method call has a `member` as its callee. */
export interface Call extends Node<"call"> {
  readonly callee: Expression;
  readonly arguments: readonly Expression[];
}

export interface Member extends Node<"member"> {
  readonly object: Expression;
  readonly field: string;
  /** Written with `->`. Java's `.` is not, though it follows a reference. */
  readonly arrow: boolean;
}

export interface Index extends Node<"index"> {
  readonly object: Expression;
  readonly index: Expression;
}

export interface Cast extends Node<"cast"> {
  readonly type: TypeName;
  readonly operand: Expression;
}

/** `new`, with the constructor's arguments or the array's sizes. */
export interface Creation extends Node<"new"> {
  readonly type: TypeName;
  readonly arguments: readonly Expression[];
}

/** A type where a value could stand: `sizeof(int)`, a macro's argument, the right side of `instanceof`. */
export interface TypeExpression extends Node<"type"> {
  readonly type: TypeName;
}

/** An initialiser list (`list`), or any other construct, of which we keep the operands (`opaque`). */
export interface Group extends Node<"list" | "opaque"> {
  readonly items: readonly Expression[];
}

/** A lambda or a GNU nested function. Its body may run any number of times; `return` leaves only the body. */
export interface Lambda extends Node<"lambda"> {
  readonly parameters: readonly Declarator[];
  readonly body: Statement;
}

/** Statements that run once to give a value: GNU's `({ … })` (a block) and Java's `switch` expression. */
export interface Embedded extends Node<"embedded"> {
  readonly body: Block | Switch;
}

/** The body of a local or anonymous class. Its methods are functions of their own. */
export type NestedClass = Node<"class">;

export type Expression =
  | Declarator
  | Name
  | Literal
  | Unary
  | Update
  | Binary
  | Assignment
  | Conditional
  | Call
  | Member
  | Index
  | Cast
  | Creation
  | TypeExpression
  | Group
  | Lambda
  | Embedded
  | NestedClass;

export interface Block extends Node<"block"> {
  readonly body: readonly Statement[];
}

/** The arms of an `#if` between statements. At most one is compiled, and they open no scope. */
export interface Alternatives extends Node<"alternatives"> {
  readonly arms: readonly Block[];
  /** There is an `#else`, so one of the arms is compiled. */
  readonly exhaustive: boolean;
}

/** A statement that falls through to the next. `unparsed` is text that the grammar rejected, with the names in it. */
export interface Simple extends Node<"expression" | "declaration" | "unparsed"> {
  readonly expressions: readonly Expression[];
}

/** A statement with a head, such as `if (a < b)`: its keyword and brackets, without its body. */
interface Headed<Kind extends string> extends Node<Kind> {
  readonly head: Span;
}

export interface If extends Headed<"if"> {
  /** C++17's `if (init; condition)`. */
  readonly setup?: Statement;
  readonly condition: Expression;
  readonly consequence: Statement;
  readonly alternative?: Statement;
}

/** A macro used as a loop header is a `foreach`; used with an `else`, an `if`. */
export interface While extends Headed<"while" | "do"> {
  readonly condition: Expression;
  readonly body: Statement;
}

export interface For extends Headed<"for"> {
  readonly setup: readonly Statement[];
  readonly condition?: Expression;
  readonly updates: readonly Expression[];
  readonly body: Statement;
}

export interface Foreach extends Headed<"foreach"> {
  /** Assigned on each turn. Empty for a macro header, which may assign any local that is a bare argument of it. */
  readonly targets: readonly Declarator[];
  /** The collection, or the macro's `call` or `name`. */
  readonly source: Expression;
  readonly body: Statement;
}

export interface Switch extends Headed<"switch"> {
  readonly setup?: Statement;
  readonly selector: Expression;
  /** Holds `case` markers among its statements, at any depth. */
  readonly body: Statement;
}

/** A marker that a `switch` jumps to. What follows it are its siblings. */
export interface Case extends Node<"case"> {
  /** Constants, or a Java pattern's declarators and guard. */
  readonly values: readonly Expression[];
  readonly isDefault: boolean;
  /** Java's `case … ->`: the arm before does not fall into it, but leaves the switch. */
  readonly arrow: boolean;
}

export interface Labelled extends Node<"labelled"> {
  readonly label: string;
  readonly body: Statement;
}

/** A `goto` with a `value` and no `label` is computed: it may reach any label. `yield` leaves a switch expression. */
export interface Jump extends Node<"return" | "throw" | "yield" | "break" | "continue" | "goto"> {
  readonly label?: string;
  readonly value?: Expression;
}

export interface Catch extends Headed<"catch"> {
  readonly parameter?: Declarator;
  readonly body: Statement;
}

export interface Try extends Node<"try"> {
  /** Java's try-with-resources. */
  readonly resources: readonly Statement[];
  readonly body: Statement;
  readonly handlers: readonly Catch[];
  readonly finalizer?: Statement;
}

export interface Synchronized extends Headed<"synchronized"> {
  readonly lock: Expression;
  readonly body: Statement;
}

/** An empty statement is an empty block. */
export type Statement =
  Block | Alternatives | Simple | If | While | For | Foreach | Switch | Case | Labelled | Jump | Try | Synchronized;

export type Syntax = Statement | Expression | Catch;

export interface SourceFunction {
  /** Without its class or namespace: `read`, `~Reader`, `operator[]`. */
  readonly name: string;
  /** The classes and namespaces around it, outermost first. */
  readonly owners: readonly string[];
  readonly language: Language;
  readonly startLine: number;
  readonly endLine: number;
  readonly parse: "full" | "partial";
  /** From the start of the head to the closing brace, without comments and directives. */
  readonly tokens: readonly Token[];
  /** The tokens before the body or, where there are none, as in Java's initialiser blocks, the body's first. */
  readonly signature: Span;
  readonly parameters: readonly Declarator[];
  readonly body: Block;
}
