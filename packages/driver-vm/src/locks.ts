import { Turns } from "@quorate/sdk";

/** One queue for each path, shared by all fleets in this process. */
export const pathLocks = new Turns();
