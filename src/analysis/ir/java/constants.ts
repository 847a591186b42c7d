/** The values of constant expressions, such as those of final fields and of annotations' elements. */
import type { Span } from "../../../code/source/syntax.js";
import { type FoundField, fieldIn } from "./members.js";
import { parseExpression } from "./parse-expressions.js";
import { Parser } from "./parser.js";
import { type ClassSymbol, memberType, type TypeScope } from "./symbols.js";
import type { Expression, FieldSyntax, Literal } from "./syntax.js";
import { simpleName, type Type } from "./types.js";

const LONGEST_CONSTANT = 400;
const known: WeakMap<FieldSyntax, { value: Literal | undefined; paths: readonly string[] }> = new WeakMap();

/** `a.b.c`, if it is only names. */
export function dottedName(expression: Expression): string | undefined {
  if (expression.is === "name") return expression.name;
  const start = expression.is === "member" ? dottedName(expression.target) : undefined;
  return start !== undefined && expression.is === "member" ? `${start}.${expression.name}` : undefined;
}

export function typeAt(dotted: string, scope: TypeScope): Type | undefined {
  const dot = dotted.lastIndexOf(".");
  if (dot < 0) return scope.typeCalled(dotted);
  const outer = typeAt(dotted.slice(0, dot), scope);
  return outer ? memberType(outer, dotted.slice(dot + 1)) : scope.file.qualified(dotted);
}

/** The classes whose static member of this name the file may have imported, the named ones first. */
export function importersOf(name: string, { file }: TypeScope): Type[] {
  const { staticImports } = file.syntax;
  if (staticImports.length === 0) return [];
  const ending = `.${name}`;
  return staticImports
    .filter((each) => each.endsWith(ending))
    .concat(staticImports.filter((each) => each.endsWith(".*")))
    .map((each) => each.slice(0, each.lastIndexOf(".")))
    .map((owner) => file.qualified(owner) ?? { name: owner, parameters: [], dimensions: 0 });
}

/** The field that a bare name means within a class. */
export function fieldAround(name: string, owner: ClassSymbol): FoundField | undefined {
  for (let around: ClassSymbol | undefined = owner; around; around = around.outer) {
    const found = fieldIn(around.type, name);
    if (found) return found;
  }
  return importersOf(name, owner).reduce<FoundField | undefined>(
    (found, type) => found ?? fieldIn(type, name),
    undefined,
  );
}

export function expressionAt({ first }: Span, owner: ClassSymbol): Expression | undefined {
  const parser = new Parser(owner.file.tokens, first);
  return parser.recovering(() => parseExpression(parser));
}

/** `paths` gets the files that it was read from. */
export function constantOfField({ syntax, owner, type }: FoundField, paths: string[] = []): Literal | undefined {
  const { value, modifiers } = syntax;
  if (!value || !modifiers.words.includes("final") || value.last - value.first > LONGEST_CONSTANT) return undefined;
  if (type.dimensions > 0 || !/^[a-z]+$|^java\.lang\.String$/.test(type.name)) return undefined;
  let found = known.get(syntax);
  if (!found) {
    const own = [owner.file.path];
    known.set(syntax, { value: undefined, paths: own });
    const expression = expressionAt(value, owner);
    found = { value: expression && constantOf(expression, owner, own), paths: [...new Set(own)] };
    known.set(syntax, found);
  }
  for (const path of found.paths) owner.file.classpath.use(path);
  paths.push(...found.paths);
  return found.value;
}

export function constantOf(expression: Expression, owner: ClassSymbol, paths: string[] = []): Literal | undefined {
  if (expression.is === "literal") return expression.value;
  if (expression.is === "unary" && expression.operator === "-") {
    const value = constantOf(expression.operand, owner, paths);
    return typeof value === "number" ? -value : undefined;
  }
  if (expression.is === "binary" && expression.operator === "+") {
    const [left, right] = [expression.left, expression.right].map((side) => {
      const isCharacter = side.is === "literal" && side.type === "char";
      return isCharacter ? String.fromCharCode(side.value as number) : constantOf(side, owner, paths);
    });
    return typeof left === "string" && typeof right === "string" ? left + right : undefined;
  }
  const dotted = dottedName(expression);
  if (dotted === undefined) return undefined;
  const name = simpleName(dotted);
  const holder = name === dotted ? undefined : typeAt(dotted.slice(0, -name.length - 1), owner);
  const field = name === dotted ? fieldAround(name, owner) : holder && fieldIn(holder, name);
  if (field) return constantOfField(field, paths);
  const owners = (holder ? [holder] : importersOf(name, owner)).map((type) => type.name);
  return owner.file.classpath.libraries.field(owners, name)?.value;
}

/** The texts of an annotation's element, which may be a list. One that is not in sight is its constant's name. */
export function textsAt(span: Span, owner: ClassSymbol): string[] {
  const expression = expressionAt(span, owner);
  const items = expression?.is === "array" ? expression.items : expression ? [expression] : [];
  return items.map((item) => String(constantOf(item, owner) ?? simpleName(dottedName(item) ?? "")));
}
