import { serve } from "../../../base/pool.js";
import { prepareRows } from "./encoding.js";

export default await serve(prepareRows);
