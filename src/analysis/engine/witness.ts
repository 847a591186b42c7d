import type { Step } from "../hazard.js";
import type { Exit, Instruction, Site } from "../ir/instructions.js";

/** Something that happened on a path. Its sentence is made only if a hazard or a summary quotes it. */
export interface Note {
  readonly site: Site;
  /** Later on a path is greater. */
  readonly time: number;
  readonly say: () => string;
  /** What happened inside the callee, when `site` is a call. */
  readonly inner?: readonly Step[];
  /** It is of a loop's test. */
  readonly isLoop?: boolean;
  /** The note that this one continues. */
  readonly after?: Note;
}

/** The choices that a path has made, latest first. */
export interface Trail {
  readonly previous: Trail | undefined;
  readonly time: number;
  readonly at: Exit | Instruction | Turn;
  /** The block that an exit went to. */
  readonly to: number;
}

/** A path has come back to the head of a loop. */
export interface Turn {
  readonly op: "turn";
  readonly site: Site;
}

/** A trail as it was at some time. */
export function trailUntil(trail: Trail | undefined, time = Infinity): Trail | undefined {
  let last = trail;
  while (last && last.time > time) last = last.previous;
  return last;
}

export function stepAt(path: string, { line, column }: Site, message: string): Step {
  // Library files name these as methods.
  const spelt = message.replace(/::(new|delete)\b/g, (_, word) => `'s ${word === "new" ? "con" : "de"}structor`);
  return { path, line, column, message: spelt };
}

/** The steps of a note, and of those before it. */
export function stepsOf(note: Note | undefined, path: string): Step[] {
  if (!note) return [];
  return [...stepsOf(note.after, path), ...(note.inner ?? []), stepAt(path, note.site, note.say())];
}

/** A chain of wrappers is told by its ends. */
export function abridged(steps: readonly Step[]): readonly Step[] {
  return steps.length <= 6 ? steps : [...steps.slice(0, 3), ...steps.slice(-3)];
}
