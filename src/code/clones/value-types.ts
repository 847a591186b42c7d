import type { Expression, TypeName } from "../source/syntax.js";

const NUMERIC =
  /^(?:(?:unsigned|signed|char|short|int|long|float|double|bool|_Bool) ?)+$|^(?:std::)?(?:s?size|ptrdiff|off|u?int(?:\d+|ptr|max))_t$|^(?:__)?[us](?:8|16|32|64)$/;
const JAVA_PRIMITIVE = /^(?:boolean|byte|short|char|int|long|float|double)$/;
const JAVA_WIDTHS: readonly string[] = ["int", "long", "float", "double"];
const ARITHMETIC = /^(?:[-+*/%&|^]|<<|>>>?)$/;

export function plain(base: string): TypeName {
  return { base, pointers: 0, dimensions: 0, reference: false, constant: false };
}

/** A built-in number, character or truth value. */
export function isNumeric(type: TypeName | undefined, java: boolean): type is TypeName {
  return type?.pointers === 0 && type.dimensions === 0 && (java ? JAVA_PRIMITIVE : NUMERIC).test(type.base);
}

/** A number or a pointer: it has no constructor, and no operator on it can be overloaded. */
export function isScalar(type: TypeName | undefined, java: boolean): boolean {
  return type !== undefined && ((type.pointers > 0 && type.dimensions === 0) || isNumeric(type, java));
}

/** Java's promotion of two numbers. For C and C++ all that it says is that the result is a number. */
export function promoted(a: TypeName, b: TypeName): TypeName {
  if (a.base === "boolean") return a;
  return plain(JAVA_WIDTHS[Math.max(0, JAVA_WIDTHS.indexOf(a.base), JAVA_WIDTHS.indexOf(b.base))]);
}

function numberType(text: string): TypeName | undefined {
  if (/^(?:0[xX][\da-fA-F]+|\d+)[uU]?$/.test(text)) return plain("int");
  if (/^(?:0[xX][\da-fA-F]+|\d+)[uUlL]+$/.test(text)) return plain("long");
  if (/^[\d.]+(?:[eE][-+]?\d+)?[fFdD]?$/.test(text)) return plain(/f$/i.test(text) ? "float" : "double");
  return undefined;
}

function element(type: TypeName | undefined): TypeName | undefined {
  // `T *a[2]` and `T (*a)[2]` look alike here.
  if (!type || type.pointers > 0 === type.dimensions > 0) return undefined;
  return type.pointers > 0 ? { ...type, pointers: type.pointers - 1 } : { ...type, dimensions: type.dimensions - 1 };
}

/** An expression's type, where the function's own declarations settle it. */
export function typeOf(node: Expression, java: boolean): TypeName | undefined {
  switch (node.kind) {
    case "name":
      return node.variable?.type;
    case "literal":
      if (node.type === "number") return numberType(node.text);
      if (node.type === "character") return node.text.endsWith("'") ? plain("char") : undefined;
      if (node.type === "null") return { ...plain("void"), pointers: 1 };
      return node.type === "boolean" ? plain(java ? "boolean" : "bool") : undefined;
    case "cast":
      return node.type;
    case "index":
      return element(typeOf(node.object, java));
    case "member":
      return java && node.field === "length" && typeOf(node.object, java)?.dimensions ? plain("int") : undefined;
    case "unary": {
      if (node.operator === "sizeof") return plain("size_t");
      const operand = typeOf(node.operand, java);
      if (node.operator === "*") return element(operand);
      return /^[-+~!]$/.test(node.operator) && isNumeric(operand, java) ? promoted(operand, operand) : undefined;
    }
    case "binary": {
      if (!ARITHMETIC.test(node.operator)) return undefined;
      const [left, right] = [typeOf(node.left, java), typeOf(node.right, java)];
      if (!isNumeric(left, java) || !isNumeric(right, java)) return undefined;
      return promoted(left, /^[<>]/.test(node.operator) ? left : right);
    }
    default:
      return undefined;
  }
}
