import { CLUSTERS, describeWith } from "../support/needs.ts";
import { testRollouts } from "../support/rollouts.ts";

describeWith([...CLUSTERS, "the lab"], "the servers of a cluster of one", () => testRollouts(1));
