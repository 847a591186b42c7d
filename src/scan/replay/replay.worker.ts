import { serve } from "../../base/pool.js";
import { replayWork } from "./work.js";

export default await serve(replayWork());
