import { Turns } from "@quorate/sdk";

/** By path, whichever fleet asks. */
export const pathLocks = new Turns();
