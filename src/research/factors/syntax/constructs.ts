/** srcML's element names, in the groups of "Assessment of Software Vulnerability Contributing Factors using XAI". */
const MEMBERS = {
  name: ["name", "literal", "index", "range"],
  statement: [
    "assert",
    "block",
    "break",
    "case",
    "continue",
    "default",
    "do",
    "expr_stmt",
    "for",
    "goto",
    "if_stmt",
    "label",
    "return",
    "switch",
    "synchronized",
    "while",
  ],
  "sub-element": ["block_content", "condition", "control", "else", "elseif", "expr", "if", "incr", "then", "type"],
  declaration: ["decl", "decl_stmt", "function", "init", "lambda", "new"],
  expression: ["call", "ternary"],
  exception: ["catch", "finally", "throw", "throws", "try"],
  argument: ["argument", "argument_list", "sizeof"],
  parameter: ["parameter", "parameter_list"],
  specifier: ["specifier"],
  operator: ["operator"],
  class: ["annotation", "class", "static"],
} as const;

/** Rises whenever a function would get another tree, so that work on two kinds of tree is never mixed unseen. */
export const TREE_VERSION: number = 2;

export type ConstructGroup = keyof typeof MEMBERS;
export type Construct = (typeof MEMBERS)[ConstructGroup][number];

export const GROUPS = Object.keys(MEMBERS) as readonly ConstructGroup[];
export const CONSTRUCTS: readonly Construct[] = Object.values(MEMBERS).flat();

export function membersOf(group: ConstructGroup): readonly Construct[] {
  return MEMBERS[group];
}
