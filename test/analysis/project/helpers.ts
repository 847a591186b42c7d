import { projectOf, treeOf } from "../../../src/analysis/project/project.js";

export const open = (files, options?) => projectOf(treeOf(files), options);

export const textOf = (declaration) =>
  declaration
    .tokens()
    .map(({ text }) => text)
    .join(" ");

/** What stands between the braces of a function. */
export const bodyOf = (declaration) => textOf(declaration).replace(/^[^{]*\{ ?| ?\}$/g, "");

/** The expanded body of the last function in `path`. */
export const lastBody = (files, path = "a.c", options?) => bodyOf(open(files, options).unit(path).functions.at(-1));

export const placesOf = (declarations) => declarations.map(({ unit, startLine }) => `${unit.path}:${startLine}`);
