import { basename } from "node:path";

const LONGEST = 32;

/** A folder such as `quorate-driver-My_Cloud` gives `my-cloud`. It is empty where the folder has no Latin letter. */
export const driverNameFor = (folder: string): string =>
  basename(folder)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^[^a-z]*(quorate-(?=.))?(driver-(?=.))?[^a-z]*/, "")
    .slice(0, LONGEST)
    .replace(/-$/, "");
