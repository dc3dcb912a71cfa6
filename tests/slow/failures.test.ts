import { testFailures } from "../support/failures.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";

describeWith(CLUSTERS, "three servers", () => testFailures({ thorough: true }));
