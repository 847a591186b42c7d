import { hazardsIn, reportedIn } from "./java/helpers.js";

const classOf = (members: string) => ({ "A.java": `class A { ${members} }` });

export const hazardsOfMembers = (members: string) => hazardsIn(classOf(members));

/** The findings in a class with these members, each as its rule and evidence. */
export const reported = (members: string) =>
  reportedIn(classOf(members)).map(({ rule, evidence }) => `${rule} ${evidence}`);
