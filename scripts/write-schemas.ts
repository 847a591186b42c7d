import { writeFileSync } from "node:fs";
import { z } from "zod";
import { configSchema } from "../src/scan/files/config-schema.js";

writeFileSync(
  "schemas/config.schema.json",
  `${JSON.stringify(z.toJSONSchema(configSchema, { target: "draft-7" }), null, 2)}\n`,
);
