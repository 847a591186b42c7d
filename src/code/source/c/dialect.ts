import type { Token } from "../syntax.js";

/** Whether tokens, read as C, hold something that only C++ allows. Each of these words is also a fine name in C. */
export function looksLikeCpp(tokens: readonly Token[]): boolean {
  const text = (at: number): string => tokens[at]?.text ?? "";
  const named = (at: number): boolean => tokens[at]?.kind === "identifier";
  return tokens.some((token, at) => {
    switch (token.text) {
      case "::":
        return named(at - 1) && (named(at + 1) || text(at + 1) === "~");
      case "template":
        return text(at + 1) === "<" && text(at - 1) !== "(";
      case "class":
      case "namespace":
        return named(at + 1) && (named(at + 2) || text(at + 2) === "{" || text(at + 2) === ":");
      case "public":
      case "private":
      case "protected":
        return text(at + 1) === ":" && (text(at - 1) === "{" || text(at - 1) === ";" || text(at - 1) === "}");
      case "operator":
        return (
          tokens[at + 1]?.kind === "punctuation" && text(at + 2) === "(" && (named(at - 1) || text(at - 1) === "&")
        );
      case "&":
        return named(at + 1) && text(at - 3) === "(" && text(at - 2) === "const";
      case "catch":
        return text(at - 1) === "}" && text(at + 1) === "(";
      case "new":
        return text(at - 1) === "=" && (named(at + 1) || tokens[at + 1]?.kind === "keyword");
      default:
        return false;
    }
  });
}
