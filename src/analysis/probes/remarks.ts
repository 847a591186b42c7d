/** A probe is a checker that reports nothing. It tells what the analysis knew at some lines. */
import type { Step } from "../hazard.js";

/** The lines that are asked about. */
export interface Target {
  /** From the project's root. */
  readonly path: string;
  readonly first: number;
  readonly last: number;
}

/** What ruled a flaw out, or kept the analysis from seeing one. */
export interface Remark extends Step {
  /**
   * `guard`: a test, a size or a sanitiser. `summary`: what a callee's body does. `unknown`: code that is not in
   * sight. `unreached`: no path comes here. `unproven`: nothing rules a flaw out, and nothing shows one. `unsafe`: the
   * harm can be done.
   */
  readonly kind: "guard" | "summary" | "unknown" | "unreached" | "unproven" | "unsafe";
  readonly because: readonly Step[];
}

export type Verdict = Pick<Remark, "kind" | "message"> & Partial<Pick<Remark, "because">>;

const RISKS: readonly Remark["kind"][] = ["unreached", "guard", "summary", "unknown", "unproven", "unsafe"];

export function isOn({ path, first, last }: Target, place: Pick<Step, "path" | "line">): boolean {
  return place.path === path && place.line >= first && place.line <= last;
}

/** Many paths and turns pass one place. Of what they show about one topic, the least reassuring is kept. */
export class Remarks {
  /** Plain data, so that it can be a checker's facts. */
  readonly entries: [topic: string, remark: Remark][] = [];

  add(topic: string, { path, line }: Pick<Step, "path" | "line">, { kind, message, because = [] }: Verdict): void {
    const distinct = new Map(because.map((step) => [JSON.stringify(step), step]));
    this.keep(`${path} ${line} ${topic}`, {
      kind,
      path,
      line,
      message,
      because: [...distinct.values()].sort((a, b) => a.line - b.line),
    });
  }

  keep(key: string, remark: Remark): void {
    const kept = this.entries.find(([topic]) => topic === key);
    if (!kept) this.entries.push([key, remark]);
    else if (RISKS.indexOf(remark.kind) >= RISKS.indexOf(kept[1].kind)) kept[1] = remark;
  }

  drop(topic: string, { path, line }: Pick<Step, "path" | "line">): void {
    const at = this.entries.findIndex(([key]) => key === `${path} ${line} ${topic}`);
    if (at >= 0) this.entries.splice(at, 1);
  }

  get all(): Remark[] {
    return this.entries.flatMap(([, remark]) => (remark.message ? remark : []));
  }
}
