// The images that `image load` has put on all nodes. Each node has a note that says when it got which.

export interface LoadedImage {
  readonly name: string;
  /** When it was last loaded, in milliseconds. */
  readonly loadedAt: number;
  /** The nodes that have that load, and have not missed it. */
  readonly holders: readonly string[];
}

/** `notes` has each node's name and its note. */
export function latestLoads(notes: Iterable<readonly [node: string, note: string]>): LoadedImage[] {
  const images = new Map<string, LoadedImage>();
  for (const [node, note] of notes)
    for (const [, time, name = ""] of note.matchAll(/(\d+)=(\S+)/g)) {
      const [loadedAt, known] = [Number(time), images.get(name)];
      if (known && known.loadedAt > loadedAt) continue;
      images.set(name, { name, loadedAt, holders: [...(known?.loadedAt === loadedAt ? known.holders : []), node] });
    }
  return [...images.values()];
}
