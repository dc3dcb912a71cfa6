// The images that `image load` has put on all nodes. Each node's mark `images` says when it got which.

export interface LoadedImage {
  readonly name: string;
  /** When it was last loaded, in milliseconds. */
  readonly loadedAt: number;
  /** The nodes that have that load, and have not missed it. */
  readonly holders: readonly string[];
}

/** `marks` has each node's name and its mark. */
export function latestLoads(marks: Iterable<readonly [node: string, mark: string]>): LoadedImage[] {
  const images = new Map<string, LoadedImage>();
  for (const [node, mark] of marks)
    for (const [, time, name = ""] of mark.matchAll(/(\d+)=(\S+)/g)) {
      const [loadedAt, known] = [Number(time), images.get(name)];
      if (known && known.loadedAt > loadedAt) continue;
      images.set(name, { name, loadedAt, holders: [...(known?.loadedAt === loadedAt ? known.holders : []), node] });
    }
  return [...images.values()];
}
