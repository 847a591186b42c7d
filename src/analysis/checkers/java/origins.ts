/** What the source of a label says of who chooses it, and what for. */
import { FROM_CALLER, type Label, stepsOf } from "../../taint/labels.js";
import { FIELD, type Place } from "../../taint/places.js";
import { naming } from "./names.js";

const HEADER = /^\(getHeaders? ([\w-]+)$/;
const SETTER = new RegExp(`${FROM_CALLER} \`(set[A-Z]\\w*)\``);
const isStatement = naming("[sh]ql|sqls");

function stepsTo({ parent, step }: Place): string[] {
  return parent ? [...stepsTo(parent), step] : [];
}

/** The header of the request that it was read from, in lower case, if the source spells that out. */
export function headerOf({ origin }: Label): string | undefined {
  return stepsTo(origin)
    .flatMap((step) => HEADER.exec(step)?.[1] ?? [])
    .at(0)
    ?.toLowerCase();
}

/** The request's field or parameter is itself named as SQL, so it is meant to be a statement. */
export function isNamedAsSql({ origin, trail }: Label): boolean {
  const parameter = /^`(\w+)` comes from/.exec(stepsOf(trail)[0]?.message ?? "")?.[1];
  const names = stepsTo(origin).flatMap((step) =>
    step[0] === FIELD ? step.slice(1) : (/[ "]([\w-]+)$/.exec(step)?.[1] ?? []),
  );
  return [parameter ?? "", ...names].some(isStatement);
}

/** A library's caller has given it to a setter, which another method than `user` reads back. */
export function isConfigured({ kind, trail }: Label, user: string): boolean {
  const setter = kind === "library" ? SETTER.exec(stepsOf(trail)[0]?.message ?? "")?.[1] : undefined;
  return setter !== undefined && setter !== user;
}
