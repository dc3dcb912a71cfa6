import { CLUSTERS, describeWith } from "../support/needs.ts";
import { testRollouts } from "../support/rollouts.ts";

describeWith([...CLUSTERS, "the lab"], "three servers that take writes throughout", () => testRollouts(3));
