declare const QUORATE_BUILD: { readonly version: string; readonly time: number } | undefined;

/** This copy's version and the time of its build, which the bundler fills in. */
export const BUILD = typeof QUORATE_BUILD === "undefined" ? { version: "0.0.0", time: 0 } : QUORATE_BUILD;
