/** A name by which a record has been found is a stored name, and most likely a good one. */
import type { Call, Callee } from "../ir/instructions.js";
import { DeclaredCallee } from "../ir/java/definitions.js";
import { VOUCHED } from "./labels.js";
import { whole } from "./memory.js";
import type { State } from "./state.js";
import { bothProofs, NO_PROOFS, proofsOf, type Value } from "./values.js";

/** As Spring Data and MyBatis mappers name their queries. */
const QUERY = /^(find|select|get|query|load|exists)\w*By(?!Name$)[A-Z]|^(find|select)\w*ByName$/;
const FINDER = /^(get|find|select|query|load|fetch|look[uU]p)/;
/** Such an object is found by any path that leads to it. */
const LOCATED = /(File|Resource|Path|Folder|Dir|Directory|Template|Stream|Url|URL|Uri|URI|Class|Entry|Asset)$/;

function vouching(state: State, keys: readonly Value[], result: Value): Value {
  const labels = keys.flatMap((value) => whole(state, value));
  if (labels.length === 0) return result;
  const { ifTrue = NO_PROOFS, ifFalse = NO_PROOFS } = result.test ?? {};
  const found = bothProofs(ifTrue, proofsOf(labels, { lacks: 0, cleared: VOUCHED }));
  return { ...result, test: { ifTrue: found, ifFalse, falseAt: 0 } };
}

/** The result of a repository's method, which has no body. */
export function queried(state: State, name: string, given: readonly Value[], result: Value): Value {
  return QUERY.test(name) ? vouching(state, given.slice(1), result) : result;
}

/** The result of the project's own method that is named as a finder, and gives one of its objects for a text. */
export function found(state: State, callee: Callee, call: Call, given: readonly Value[], result: Value): Value {
  if (!(callee instanceof DeclaredCallee) || !FINDER.test(callee.name) || result.number !== undefined) return result;
  const { returns } = callee.method;
  const type = returns.name === "java.util.Optional" ? returns.parameters[0] : returns;
  if (!type?.declared || type.dimensions > 0 || LOCATED.test(type.name)) return result;
  const keys = given.filter((_, at) => call.arguments[at].holds === "text");
  return vouching(state, keys, result);
}
