/** Whether callers release what a function gives them, read from tokens. */
import type { TokenRun } from "../../code/source/tokens/run.js";
import { isNamedAsRelease, productOf } from "../library/releasers.js";
import { afterCast } from "./conventions.js";

export interface Product {
  /** As `productOf` spells it. */
  readonly product: string;
  /** Of the call's name. */
  readonly offset: number;
  isReleased: boolean;
}

/** What becomes of each value that a call in this body gives to a plain variable. Those that are handed on are left out. */
export function productsIn(run: TokenRun, first: number, last: number): Product[] {
  const latest = new Map<string, Product[]>();
  const handedOn = new Set<Product>();
  const all: Product[] = [];
  const calls: { name: number; argument: number }[] = [];
  const give = (variable: string, name: number, argument?: number): void => {
    const made = { product: productOf(run.text(name), argument), offset: run.tokens[name].offset, isReleased: false };
    // Two arms may each set it before one release.
    latest.set(variable, [...(latest.get(variable) ?? []).filter(({ isReleased }) => !isReleased), made]);
    all.push(made);
  };
  for (let at = first; at <= last; at++) {
    const { kind, text } = run.tokens[at];
    const call = calls.at(-1);
    if (text === "(") calls.push({ name: at - 1, argument: 0 });
    else if (text === ")") calls.pop();
    else if (text === "," && call) call.argument++;
    if (kind !== "identifier") continue;
    const [before, after] = [run.text(at - 1), run.text(at + 1)];
    if (before === "->" || before === ".") continue;
    if (after === "=") {
      const name = afterCast(run, at + 2);
      const isThroughPointer = before === "*" && !run.isWord(at - 2) && run.text(at - 2) !== "*";
      if (!isThroughPointer && run.isIdentifier(name) && run.text(name + 1) === "(") give(text, name);
    } else if (after === ";" && (before === "=" || before === "return" || before === ")")) {
      for (const made of latest.get(text) ?? []) handedOn.add(made);
    } else if ((after === ")" || after === ",") && call) {
      if (run.text(call.name) === "return") for (const made of latest.get(text) ?? []) handedOn.add(made);
      else if (!run.isIdentifier(call.name)) continue;
      else if (isNamedAsRelease(run.text(call.name), call.argument + (after === ")" ? 1 : 2))) {
        // The first argument is only the context of a release whose last is another call's product.
        const final = after === ")" ? undefined : latest.get(run.text(run.partner(call.name + 1) - 1))?.at(-1);
        const isContext = final !== undefined && final.offset !== latest.get(text)?.at(-1)?.offset;
        if (after === ")" || (call.argument === 0 && !isContext))
          for (const made of latest.get(text) ?? []) made.isReleased = true;
      } else if (before === "&") give(text, call.name, call.argument);
    }
  }
  return all.filter((made) => made.isReleased || !handedOn.has(made));
}
