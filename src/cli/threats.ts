import { Option } from "commander";
import { threatsOf } from "../scan/files/threats.js";
import { nameList } from "./options.js";

export function threatsOption(): Option {
  return new Option(
    "--threats <list>",
    "what is hostile in Java beside remote input: local, library, or both with a comma",
  ).argParser((text, earlier?: string[]) => threatsOf(nameList(text, earlier)));
}
