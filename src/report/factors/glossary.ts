import { type Construct, GROUPS, membersOf } from "../../research/factors/syntax/constructs.js";
import { html, table } from "../common/html.js";
import type { Section } from "../common/html-page.js";

const MEANINGS: Readonly<Record<Construct, string>> = {
  name: "an identifier, or a compound such as a.b",
  literal: "a number, string, character, truth value or null",
  index: "the brackets of an array's element or size",
  range: "what a for-each loop runs over",
  assert: "Java's assert statement",
  block: "a body, with or without braces",
  break: "a break statement",
  case: "a case label",
  continue: "a continue statement",
  default: "a switch's default label",
  do: "a do-while loop",
  expr_stmt: "an expression used as a statement",
  for: "a for or for-each loop",
  goto: "a goto statement",
  if_stmt: "a whole chain of if, else if and else",
  label: "a statement's label",
  return: "a return or yield statement",
  switch: "a switch statement",
  synchronized: "Java's synchronized statement",
  while: "a while loop",
  block_content: "the statements inside a body",
  condition: "the test of an if, a loop, a switch or a ternary",
  control: "the head of a for loop",
  else: "an else arm, or a ternary's last operand",
  elseif: "an else-if arm",
  expr: "an expression, with its operands and operators side by side",
  if: "the first arm of an if",
  incr: "the update of a for loop",
  // biome-ignore lint/suspicious/noThenProperty: srcML's name, in a table that is never awaited
  then: "a ternary's middle operand",
  type: "the type in a declaration",
  decl: "one declared name, with its type and first value",
  decl_stmt: "a declaration used as a statement",
  function: "the whole function, which joins its signature to its body",
  init: "a first value, or the start of a for loop",
  lambda: "a lambda",
  new: "the creation of an object or an array",
  call: "a call of a function, a method or a constructor",
  ternary: "a ? b : c",
  catch: "a catch clause",
  finally: "a finally clause",
  throw: "a throw statement",
  throws: "the exceptions in a Java signature",
  try: "a try statement",
  argument: "one argument of a call",
  argument_list: "all the arguments of a call",
  sizeof: "a sizeof expression",
  parameter: "one parameter",
  parameter_list: "all the parameters of a function, a lambda or a catch",
  specifier: "a word such as static, const or public",
  operator: "an operator, such as + or instanceof",
  annotation: "a Java annotation",
  class: "the body of a local or anonymous class",
  static: "a Java class's static initialiser block",
};

export function glossarySection(): Section {
  const rows = GROUPS.flatMap((group) =>
    membersOf(group).map((one) => [group, html`<code>${one}</code>`, MEANINGS[one]]),
  );
  const body = html`<p>A construct is a kind of syntax, named as in srcML. The charts show those that occur in the data.
The deck's Table I has three more, which no path between two words of a function's code can touch: <code>empty_stmt</code> has no word,
<code>annotation_defn</code> is never inside a function, and <code>block_comment</code> is measured among the text factors.</p>
${table(["Group", "Construct", "Meaning"], rows, 3)}`;
  return { title: "The constructs", body };
}
