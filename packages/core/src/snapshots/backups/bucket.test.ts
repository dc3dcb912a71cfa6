// What SeaweedFS cannot be made to answer. tests/bus/backups.test.ts has the real service.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Bucket } from "./bucket.ts";

const KEY = { AWS_ACCESS_KEY_ID: "THEKEYID", AWS_SECRET_ACCESS_KEY: "the-secret", AWS_SESSION_TOKEN: "the-token" };
const { signal } = new AbortController();

/** Gives the answers in turn, and records each request's method and URL. */
async function answering(...answers) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const [status, body, headers] = answers.shift();
    request.resume().on("end", () => response.writeHead(status, headers).end(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  return { requests, bucket: new Bucket({ endpoint, bucket: "backups" }, KEY) };
}

const error = (code, message = "") => `<Error><Code>${code}</Code><Message>${message}</Message></Error>`;
const page = (key, more = "") =>
  `<ListBucketResult><Contents><Key>${key}</Key><Size>1</Size></Contents>${more}</ListBucketResult>`;

test("lists every page, and asks a busy service again", async () => {
  const next = "<IsTruncated>true</IsTruncated><NextContinuationToken>a+b=</NextContinuationToken>";
  const { bucket, requests } = await answering([200, page("1", next)], [503, error("SlowDown")], [200, page("2")]);
  expect((await bucket.list("", signal)).map(({ key }) => key)).toEqual(["1", "2"]);
  expect(requests.at(-1)).toContain("continuation-token=a%2Bb%3D");
});

test("does not take a web page for an empty bucket", async () => {
  const { bucket } = await answering([200, "<!doctype html><title>Log in</title>"]);
  await expect(bucket.list("", signal)).rejects.toMatchObject({
    problem: { hint: expect.stringContaining("console") },
  });
});

test("follows no redirect, and quotes no credential", async () => {
  const { bucket, requests } = await answering([
    307,
    error("TemporaryRedirect", "THEKEYID the-token"),
    { location: "/" },
  ]);
  await expect(bucket.list("", signal)).rejects.toThrow("(TemporaryRedirect: [removed] [removed])");
  expect(requests).toHaveLength(1);
});

test("aborts an upload whose completion fails behind the status 200", async () => {
  const begun = "<InitiateMultipartUploadResult><UploadId>7</UploadId></InitiateMultipartUploadResult>";
  const { bucket, requests } = await answering([200, begun], [200], [200], [200, ` ${error("InternalError")}`], [204]);
  await expect(bucket.write("a.tar", [Buffer.alloc(9_000_000)], signal)).rejects.toThrow("InternalError");
  expect(requests.at(-1)).toBe("DELETE /backups/a.tar?uploadId=7");
});
