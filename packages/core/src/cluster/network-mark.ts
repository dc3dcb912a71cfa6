// A node's `network` mark: a digest of its routes, and then a word for the rules that guard them.
import { sha256 } from "@quorate/sdk/internal";

export const networkMark = (routes: string): string => `${sha256(routes)} guarded`;

/** A node that has the routes and lacks only the rules works, and gets those with the next plan. */
export const hasRoutes = (mark: string | undefined, routes: string): boolean => mark?.split(" ")[0] === sha256(routes);
