/** The way in: a function's declaration gives its definition, which lowers to a procedure. */
import { LimitError } from "../../../code/source/limits.js";
import type { Definition, Procedure } from "../instructions.js";
import { lowerFunction } from "./lower-functions.js";
import { parseFunction } from "./parse-outer.js";
import type { Declaration } from "./unit.js";

const definitions = new WeakMap<Declaration, Definition>();

function lowerDeclaration(declaration: Declaration): Procedure {
  try {
    return lowerFunction(parseFunction(declaration), declaration.unit);
  } catch (error) {
    // Each declaration's depth is limited, but those that it looks up add their own.
    if (error instanceof RangeError && error.message.includes("call stack")) throw new LimitError("nested too deeply");
    throw error;
  }
}

export function definitionOf(declaration: Declaration): Definition {
  let definition = definitions.get(declaration);
  if (!definition) {
    const { name, owners, startLine, endLine, size, unit } = declaration;
    definition = {
      name,
      owners,
      path: unit.path,
      startLine,
      endLine,
      size,
      lower: () => lowerDeclaration(declaration),
    };
    definitions.set(declaration, definition);
  }
  return definition;
}
