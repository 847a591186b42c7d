/** A `Properties` that is loaded from a file of the project holds what that file says. */
import { propertiesIn } from "../../project/java/properties.js";
import { stepTo } from "../evaluate.js";
import { NO_LABELS, united } from "../labels.js";
import { fill, select, store, storedAt, whole } from "../memory.js";
import { isConstant } from "../texts.js";
import { join, textValue, UNKNOWN } from "../values.js";
import type { Model } from "./model.js";

const SOURCE = ".its file";

export const PROPERTIES: Readonly<Record<string, Model>> = {
  resource: ({ given, place }) => ({
    places: [place],
    labels: NO_LABELS,
    name: isConstant(given.at(-1)?.text) ? given.at(-1)?.text : undefined,
  }),
  loadProperties: ({ state, given: [properties, stream = UNKNOWN] }) => {
    fill(state, properties, whole(state, stream));
    if (stream.name?.endsWith(".properties")) store(state, properties, SOURCE, textValue(stream.name));
    return UNKNOWN;
  },
  property: ({ run, state, given: [properties, key = UNKNOWN, otherwise] }) => {
    const { classpath } = run.world;
    const name = properties.places.length === 1 ? storedAt(state, properties.places[0], SOURCE)?.text : undefined;
    const path = isConstant(name) ? classpath.resourceAt(name, run.subject.path) : undefined;
    const written = path === undefined ? undefined : propertiesIn(classpath.textOf(path)).get(key.text ?? "");
    const held = select(state, properties, stepTo(key));
    // What a user can change in a file is not hard-coded.
    if (written !== undefined) return { places: [], labels: united(NO_LABELS, held.labels), text: written };
    return otherwise ? { ...join(held, otherwise), isLiteral: false } : held;
  },
};
