/** An event names a step by its id: perhaps a node, then its type, and perhaps a detail. */
export const typeOfStep = (step) => step?.id.split(": ").at(-1).split(" ")[0];
