import { Corpus } from "./corpus/corpus.js";
import { Learner, type LearnerSetup } from "./learner.js";
import { serveReplica } from "./replicas.js";

await serveReplica((setup: LearnerSetup) => Learner.create(setup, new Corpus(setup.corpusPaths)));
