import type { Variable } from "./syntax.js";

/** The variables in view at the point that lowering has reached. */
export class Scopes {
  private readonly visible = new Map<string, { variable: Variable; depth: number }[]>();
  private readonly declared: string[] = [];
  private depth = 0;

  lookup(name: string): Variable | undefined {
    return this.visible.get(name)?.at(-1)?.variable;
  }

  /** A name declared twice in one scope, as in the arms of an `#if`, is one variable. */
  declare(variable: Variable): Variable {
    const shadowed = this.visible.get(variable.name) ?? [];
    const nearest = shadowed.at(-1);
    if (nearest?.depth === this.depth) return nearest.variable;
    shadowed.push({ variable, depth: this.depth });
    this.visible.set(variable.name, shadowed);
    this.declared.push(variable.name);
    return variable;
  }

  within<T>(lower: () => T): T {
    const outerCount = this.declared.length;
    this.depth++;
    const result = lower();
    this.depth--;
    for (const name of this.declared.splice(outerCount)) this.visible.get(name)?.pop();
    return result;
  }
}
