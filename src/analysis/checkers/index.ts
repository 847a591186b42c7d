import type { Checker } from "../engine/checker.js";
import { bounds } from "./bounds.js";
import { containers } from "./containers.js";
import { injections } from "./injections.js";
import { integers } from "./integers.js";
import { leaks } from "./leaks.js";
import { lifetimes } from "./lifetimes.js";
import { locks } from "./locks.js";
import { members } from "./members.js";
import { moves } from "./moves.js";
import { nulls } from "./nulls.js";
import { stackEscapes } from "./stack-escapes.js";
import { uninitialised } from "./uninitialised.js";
import { weakAlgorithms } from "./weak-algorithms.js";

export const CHECKERS: readonly Checker[] = [
  uninitialised,
  lifetimes,
  nulls,
  bounds,
  containers,
  moves,
  integers,
  injections,
  leaks,
  members,
  locks,
  stackEscapes,
  weakAlgorithms,
];
