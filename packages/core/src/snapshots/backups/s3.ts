// One signed request to an S3 service, with its retries, its deadline and its errors.
import {
  type AccessKey,
  abortable,
  type BucketAddress,
  failure,
  messageOf,
  type ProblemError,
  proxiedFetch,
  sha256,
  sleep,
  unknownOutcome,
  within,
} from "@quorate/sdk/internal";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { AwsV4Signer } from "aws4fetch";

const TRIES = 3;
const FIRST_PAUSE_MS = 200;
const ANSWER_WITHIN_MS = 20_000;
/** A request that stores data also waits for the uplink, and for the service to join the parts. */
const STORE_WITHIN_MS = 10 * 60_000;

const KEY_HINT = "Check the access key, and that it may list, read, write and delete in the bucket.";
const HINTS: readonly [code: RegExp, hint: string][] = [
  [/^NoSuchBucket$/, "Check the bucket's name, or make it."],
  [/^RequestTimeTooSkewed$/, "Set the clock of the daemon's machine."],
  [/Redirect|Region|^AuthorizationHeaderMalformed$/, "Give the endpoint and the region that the bucket is in."],
  [/Access|Signature|Token/, KEY_HINT],
];

export interface S3Request {
  readonly method: "GET" | "PUT" | "POST" | "DELETE";
  /** Empty for the bucket itself. */
  readonly key: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Uint8Array<ArrayBuffer> | string;
}

export const childrenOf = (parent: XmlElement | undefined, name: string): XmlElement[] =>
  (parent?.children ?? []).filter((child): child is XmlElement => child instanceof XmlElement && child.name === name);

export const textOf = (parent: XmlElement | undefined, name: string): string => childrenOf(parent, name)[0]?.text ?? "";

function rootOf(text: string): XmlElement | undefined {
  try {
    // A service sends spaces to keep a slow answer alive.
    return parseXml(text.trim()).root ?? undefined;
  } catch {
    return undefined;
  }
}

export class S3 {
  constructor(
    private readonly address: BucketAddress,
    private readonly accessKey: AccessKey,
  ) {}

  /** For a request with a short answer. `expected` is the name of that document's root, if it has one. */
  call(request: S3Request, parent: AbortSignal, expected?: string): Promise<{ etag: string; xml?: XmlElement }> {
    return this.timed(request.body === undefined ? ANSWER_WITHIN_MS : STORE_WITHIN_MS, parent, async (signal) => {
      const response = await this.send(request, signal);
      const xml = rootOf(await response.text());
      // S3 reports some failures after it has sent the status 200.
      if (expected && xml?.name !== expected) throw this.refused(request, response, xml);
      return { etag: response.headers.get("etag") ?? "", xml };
    });
  }

  /** For a long answer, which may take any time so long as it keeps coming. */
  async *stream(request: S3Request, parent: AbortSignal): AsyncGenerator<Uint8Array> {
    const done = new AbortController();
    const inTime = <T>(work: Promise<T>): Promise<T> =>
      this.timed(ANSWER_WITHIN_MS, parent, (signal) => abortable(work, signal));
    try {
      const reader = (await inTime(this.send(request, done.signal))).body?.getReader();
      while (reader) {
        const { value } = await inTime(reader.read());
        if (!value) return;
        yield value;
      }
    } finally {
      done.abort();
    }
  }

  private async timed<T>(ms: number, parent: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    try {
      return await within(ms, parent, work);
    } catch (error) {
      parent.throwIfAborted();
      if ((error as Partial<ProblemError>).problem?.code === "backup-refused") throw error;
      throw unknownOutcome(
        "backup-unreachable",
        `Cannot reach ${this.address.endpoint}: ${messageOf((error as Error).cause ?? error)}`,
        "Check the endpoint, and the network and proxy variables of the daemon's machine.",
      );
    }
  }

  private async send(request: S3Request, signal: AbortSignal): Promise<Response> {
    for (let tries = 1; ; tries++) {
      const response = await this.sendOnce(request, signal).catch((error: unknown) => {
        if (tries === TRIES) throw error;
        return undefined;
      });
      if (response?.ok) return response;
      const xml = response && rootOf(await response.text());
      if (response && (tries === TRIES || (response.status < 500 && response.status !== 429)))
        throw this.refused(request, response, xml);
      await sleep(FIRST_PAUSE_MS * 2 ** (tries - 1), signal);
    }
  }

  private async sendOnce(
    { method, key, query = {}, headers, body }: S3Request,
    signal: AbortSignal,
  ): Promise<Response> {
    const { endpoint, bucket, region } = this.address;
    const path = [bucket, ...(key ? key.split("/") : [])].map(encodeURIComponent).join("/");
    const search = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
    const signed = await new AwsV4Signer({
      service: "s3",
      region,
      method,
      url: new URL(`/${path}${search.length > 0 ? "?" : ""}${search.join("&")}`, endpoint).href,
      // With the body's checksum signed, the service refuses data that changed on the way.
      headers: { ...headers, "x-amz-content-sha256": sha256(body ?? "") },
      accessKeyId: this.accessKey.AWS_ACCESS_KEY_ID,
      secretAccessKey: this.accessKey.AWS_SECRET_ACCESS_KEY,
      sessionToken: this.accessKey.AWS_SESSION_TOKEN,
    }).sign();
    // A redirect would take the session token to another host.
    const sent = { method, headers: Object.fromEntries(signed.headers), body, redirect: "manual", signal } as const;
    return proxiedFetch(signed.url.href, sent);
  }

  private refused({ method, key }: S3Request, { status }: Response, xml: XmlElement | undefined): ProblemError {
    const { endpoint, bucket } = this.address;
    const [code, message] = [textOf(xml, "Code"), textOf(xml, "Message")];
    const answer = code ? `${code}: ${message}` : "the answer is not S3's";
    // Some services quote the credentials that they were sent.
    const cause = Object.values(this.accessKey).reduce<string>(
      (text, secret) => (secret ? text.replaceAll(secret, "[removed]") : text),
      answer,
    );
    const otherwise = code ? "See the service's log." : "Check that the endpoint is the S3 API, and not a web console.";
    return failure(
      "backup-refused",
      `${endpoint} answered ${method} s3://${bucket}/${key} with HTTP ${status} (${cause.slice(0, 300)})`,
      HINTS.find(([pattern]) => pattern.test(code))?.[1] ?? otherwise,
    );
  }
}
