export const formatBytes = (bytes: number): string =>
  bytes < 2 ** 30 ? `${Number((bytes / 2 ** 20).toFixed(1))} MiB` : `${Number((bytes / 2 ** 30).toFixed(1))} GiB`;

/** For sizes that are compared in one sentence, and so need one unit. */
export const gibibytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GiB`;
