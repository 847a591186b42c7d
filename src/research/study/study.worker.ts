import { serve } from "../../base/pool.js";
import { type Outcome, type Task, type TaskContext, TaskExecutor } from "./tasks.js";

let executor: TaskExecutor | undefined;

export default await serve<Task, TaskContext, Outcome>((tasks, context) => {
  executor ??= new TaskExecutor(context);
  return executor.executeAll(tasks);
});
