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

class FunctionDefinition implements Definition {
  readonly name: string;
  readonly owners: readonly string[];
  readonly path: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly size: number;

  constructor(readonly declaration: Declaration) {
    this.name = declaration.name;
    this.owners = declaration.owners;
    this.path = declaration.unit.path;
    this.startLine = declaration.startLine;
    this.endLine = declaration.endLine;
    this.size = declaration.size;
  }

  lower(): Procedure {
    return lowerDeclaration(this.declaration);
  }
}

export function definitionOf(declaration: Declaration): Definition {
  let definition = definitions.get(declaration);
  if (!definition) {
    definition = new FunctionDefinition(declaration);
    definitions.set(declaration, definition);
  }
  return definition;
}

export function declarationOf(definition: Definition): Declaration {
  return (definition as FunctionDefinition).declaration;
}
