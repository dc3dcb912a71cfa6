// The Helm releases that Quorate has made.
import { type Transition, transition } from "./transition.ts";

/** `UNFINISHED` is stored before Helm runs, so that a release that fails can still be uninstalled. */
export const releaseChanged = (release: string, digest: string): Transition =>
  transition(({ releases }) => ({ releases: { ...releases, [release]: digest } }));

export const releaseRemoved = (release: string): Transition =>
  transition(({ releases: { [release]: _removed, ...rest } = {} }) => ({
    releases: Object.keys(rest).length > 0 ? rest : undefined,
  }));
