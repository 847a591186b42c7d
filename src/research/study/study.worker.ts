import { serve } from "../../base/pool.js";
import { type Outcome, Performer, type Task, type TaskContext } from "./tasks.js";

let performer: Performer | undefined;

export default await serve<Task, TaskContext, Outcome>((tasks, context) => {
  performer ??= new Performer(context);
  return performer.performAll(tasks);
});
