export interface StoredFile {
  readonly key: string;
  readonly bytes: number;
}

/** A place outside the state folder that holds files by key. A key is a relative path, and a folder's ends with "/". */
export interface Destination {
  /** The key as a path or an `s3://` URL, as the user would type it. */
  locate(key: string): string;
  /** Every file below the folder, which need not exist. `""` is the whole destination. */
  list(folder: string, signal: AbortSignal): Promise<StoredFile[]>;
  read(key: string, signal: AbortSignal, firstBytes?: number): AsyncIterable<Uint8Array>;
  /** The file appears whole or not at all. */
  write(key: string, content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>, signal: AbortSignal): Promise<void>;
  /** Succeeds if there is no such file. */
  remove(key: string, signal: AbortSignal): Promise<void>;
  /** Removes what interrupted writes have left in the folder. */
  sweep(folder: string, signal: AbortSignal): Promise<void>;
}
