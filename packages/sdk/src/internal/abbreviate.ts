/** Shortens a text by leaving out its middle, since a message names its subject first and its cause last. */
export function clipped(text: string, longest: number): string {
  const half = Math.floor((longest - 3) / 2);
  return text.length > longest ? `${text.slice(0, half)}...${text.slice(-half)}` : text;
}

/** "a, b, c", or "a, b, c and 4 more" if there are over `most`. */
export function firstFew(items: readonly string[], most: number): string {
  const listed = items.slice(0, most).join(", ");
  return items.length > most ? `${listed} and ${items.length - most} more` : listed;
}
