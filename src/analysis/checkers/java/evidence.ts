import { maskOf } from "../../taint/characters.js";
import type { Label } from "../../taint/labels.js";

/** The weights of an injection, by where its text comes from. `local` and `library` input count only when asked for. */
export const INPUT: Readonly<Record<string, number>> = { remote: 0.9, local: 0.7, library: 0.6, response: 0.4 };

export function mayHold({ lacks }: Label, characters: string): boolean {
  return (~lacks & maskOf(characters)) !== 0;
}

/** A method of a servlet, around one or two statements. `v` is a parameter of the request. */
export function handling(statements: string, parameters: string = ""): string {
  const own = ["HttpServletRequest request", "HttpServletResponse response", parameters].filter(Boolean).join(", ");
  return `void handle(${own}) throws Exception {\n  String v = request.getParameter("v");\n  ${statements}\n}`;
}
