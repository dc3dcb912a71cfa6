import { type AccessKey, type BucketAddress, within } from "@quorate/sdk/internal";
import type { Destination, StoredFile } from "./destination.ts";
import { childrenOf, S3, textOf } from "./s3.ts";

/** S3 takes up to 10,000 parts of at least 5 MiB, and some services want all but the last to be of one size. */
const PART_BYTES = 8 * 2 ** 20;
const ABORT_WITHIN_MS = 5000;

type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Only the last part is shorter than PART_BYTES, and there is at least one. */
async function* partsOf(content: Content): AsyncGenerator<{ body: Buffer<ArrayBuffer>; last: boolean }> {
  let held: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of content) {
    held.push(chunk);
    for (bytes += chunk.length; bytes > PART_BYTES; bytes -= PART_BYTES) {
      const all = Buffer.concat(held);
      held = [all.subarray(PART_BYTES)];
      yield { body: all.subarray(0, PART_BYTES), last: false };
    }
  }
  yield { body: Buffer.concat(held), last: true };
}

const escaped = (text: string): string => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

export class Bucket implements Destination {
  private readonly s3: S3;
  private readonly prefix: string;

  constructor(
    private readonly address: BucketAddress,
    accessKey: AccessKey,
  ) {
    this.s3 = new S3(address, accessKey);
    this.prefix = prefixOf(address);
  }

  locate(key: string): string {
    return urlIn(this.address, key);
  }

  /** `start` may also be a whole key. */
  async list(start: string, signal: AbortSignal): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    let next = "";
    do {
      const query = { "list-type": "2", prefix: this.prefix + start, ...(next && { "continuation-token": next }) };
      const { xml } = await this.s3.call({ method: "GET", key: "", query }, signal, "ListBucketResult");
      for (const object of childrenOf(xml, "Contents"))
        files.push({ key: textOf(object, "Key").slice(this.prefix.length), bytes: Number(textOf(object, "Size")) });
      next = textOf(xml, "IsTruncated") === "true" ? textOf(xml, "NextContinuationToken") : "";
    } while (next);
    return files;
  }

  read(key: string, signal: AbortSignal, firstBytes?: number): AsyncIterable<Uint8Array> {
    const headers = firstBytes === undefined ? undefined : { range: `bytes=0-${firstBytes - 1}` };
    return this.s3.stream({ method: "GET", key: this.prefix + key, headers }, signal);
  }

  async write(name: string, content: Content, signal: AbortSignal): Promise<void> {
    const key = this.prefix + name;
    const parts: string[] = [];
    let uploadId = "";
    try {
      for await (const { body, last } of partsOf(content)) {
        if (last && !uploadId) return void (await this.s3.call({ method: "PUT", key, body }, signal));
        uploadId ||= await this.beginUpload(key, signal);
        const partNumber = String(parts.length + 1);
        const { etag } = await this.s3.call({ method: "PUT", key, query: { partNumber, uploadId }, body }, signal);
        parts.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${escaped(etag)}</ETag></Part>`);
      }
      const body = `<CompleteMultipartUpload>${parts.join("")}</CompleteMultipartUpload>`;
      await this.s3.call({ method: "POST", key, query: { uploadId }, body }, signal, "CompleteMultipartUploadResult");
    } catch (error) {
      // The parts cost money until the upload is aborted. If that fails too, a later `sweep` finds them.
      if (uploadId)
        await within(ABORT_WITHIN_MS, signal, (soon) => this.abortUpload(key, uploadId, soon)).catch(() => undefined);
      throw error;
    }
  }

  async remove(key: string, signal: AbortSignal): Promise<void> {
    await this.s3.call({ method: "DELETE", key: this.prefix + key }, signal);
  }

  async sweep(folder: string, signal: AbortSignal): Promise<void> {
    const query = { uploads: "", prefix: this.prefix + folder };
    const { xml } = await this.s3.call({ method: "GET", key: "", query }, signal, "ListMultipartUploadsResult");
    for (const upload of childrenOf(xml, "Upload")) {
      const key = textOf(upload, "Key");
      if (key.startsWith(query.prefix)) await this.abortUpload(key, textOf(upload, "UploadId"), signal);
    }
  }

  private async beginUpload(key: string, signal: AbortSignal): Promise<string> {
    const request = { method: "POST", key, query: { uploads: "" } } as const;
    return textOf((await this.s3.call(request, signal, "InitiateMultipartUploadResult")).xml, "UploadId");
  }

  private abortUpload(key: string, uploadId: string, signal: AbortSignal): Promise<unknown> {
    return this.s3.call({ method: "DELETE", key, query: { uploadId } }, signal);
  }
}

/** A prefix is a folder, so that `prod` does not take in `production`. */
const prefixOf = ({ prefix }: BucketAddress): string => (prefix ? prefix.replace(/\/?$/, "/") : "");

export const urlIn = (address: BucketAddress, key: string): string =>
  `s3://${address.bucket}/${prefixOf(address)}${key}`;
