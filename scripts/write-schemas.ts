import { writeFileSync } from "node:fs";
import { z } from "zod";
import { libraryFileSchema } from "../src/analysis/library/schema.js";
import { configSchema } from "../src/scan/files/config-schema.js";

const schemas = {
  config: z.toJSONSchema(configSchema, { target: "draft-7" }),
  library: z.toJSONSchema(libraryFileSchema, { target: "draft-7", reused: "ref" }),
};
for (const [name, schema] of Object.entries(schemas))
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
