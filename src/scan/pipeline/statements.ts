import type { Step } from "../../analysis/hazard.js";
import type { Token } from "../../code/source/syntax.js";

const isBoundary = ({ text }: Token): boolean => text === ";" || text === "{" || text === "}";

/** What stands for a statement in a page, a mapper or a `.properties` file. */
export function wordsOnLine(text: string, line: number): string[] {
  return text.split(/\r\n?|\n/, line)[line - 1]?.match(/\w+|\S/g) ?? [];
}

/** The function's name is not among them, since it may be renamed. */
export function bareWords(tokens: readonly Token[], functionName: string): string[] {
  return tokens.filter((token) => !isBoundary(token) && token.text !== functionName).map(({ text }) => text);
}

/** Of the statements on a step's line, the first that has the most of the names in its sentence. */
export function statementToldBy(tokens: readonly Token[], { line, message }: Step): Token[] {
  const statements: Token[][] = [[]];
  for (const token of statementsOn(tokens, line)) {
    if (isBoundary(token)) statements.push([]);
    else statements[statements.length - 1].push(token);
  }
  const names = [...new Set(message.match(/[\w$]+/g))];
  const shared = (statement: readonly Token[]): number =>
    names.filter((name) => statement.some(({ kind, text }) => kind === "identifier" && text === name)).length;
  return statements.reduce((best, statement) => (shared(statement) > shared(best) ? statement : best));
}

/** The whole of each statement that has a token on the line. Another function has no graph to say which is meant. */
export function statementsOn(tokens: readonly Token[], line: number): Token[] {
  const isOnLine = (token: Token): boolean => token.line === line && !isBoundary(token);
  let [first, last] = [tokens.findIndex(isOnLine), tokens.findLastIndex(isOnLine)];
  if (first < 0) return [];
  while (first > 0 && !isBoundary(tokens[first - 1])) first--;
  while (last < tokens.length - 1 && !isBoundary(tokens[last + 1])) last++;
  return tokens.slice(first, last + 1);
}
