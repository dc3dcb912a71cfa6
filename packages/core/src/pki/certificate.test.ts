import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { expiryOf, issue, renewSelfSigned } from "./certificate.ts";
import { caIn } from "./pem.ts";

const YEAR = 365 * 86_400_000;
const OPTIONS = { algorithm: "ECDSA-P256", validForMs: YEAR };
const CA = { commonName: "ca", usages: ["authority"] };
const LEAF = {
  commonName: "zoë@example.com",
  groups: ["a", "b"],
  usages: ["server"],
  sans: ["cp1", "10.0.0.1", "::1"],
};

const openssl = (args, input) => execFileSync("openssl", args.split(" "), { input, stdio: "pipe" }).toString();
const textOf = ({ cert }) => openssl("x509 -noout -text -certopt no_serial,no_validity,no_sigdump", cert);

function isIssuedBy(leaf, ca) {
  const [child, parent] = [leaf, ca].map(({ cert }) => new X509Certificate(cert));
  return child.checkIssued(parent) && child.verify(parent.publicKey);
}

test.each(["RSA-2048", "ECDSA-P256"])(
  "a leaf of an %s CA has its names and usages, and ends with it",
  async (algorithm) => {
    const ca = await issue(CA, { ...OPTIONS, algorithm });
    const leaf = await issue(LEAF, { algorithm, validForMs: 2 * YEAR }, ca);
    expect([isIssuedBy(ca, ca), isIssuedBy(leaf, ca), expiryOf(leaf.cert)]).toEqual([true, true, expiryOf(ca.cert)]);
    expect(new X509Certificate(leaf.cert)).toMatchObject({
      ca: false,
      subject: "O=a\nO=b\nCN=zoë@example.com",
      subjectAltName: "DNS:cp1, IP Address:10.0.0.1, IP Address:0:0:0:0:0:0:0:1",
      keyUsage: ["1.3.6.1.5.5.7.3.1"],
    });
  },
);

test.each(["2049-12-31T23:59:59Z", "2050-01-01T00:00:00Z", "2126-06-01T12:00:00Z"])("can expire at %s", async (end) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const validForMs = Date.parse(end) - Date.now();
  const ca = await issue(CA, { ...OPTIONS, validForMs });
  expect([ca, renewSelfSigned(ca, validForMs)].map(({ cert }) => expiryOf(cert))).toEqual([
    Date.parse(end),
    Date.parse(end),
  ]);
});

test("a leaf names the key id of a CA that OpenSSL made, and a renewal keeps all of that CA's fields", async () => {
  const text = openssl("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-384 -nodes -keyout - -subj /C=DE/CN=own");
  const ca = caIn({ path: "ca.pem", text }, { path: "ca.pem", text });
  const [leaf, renewed] = [await issue(LEAF, OPTIONS, ca), renewSelfSigned(ca, YEAR)];
  expect(textOf(leaf)).toContain(textOf(ca).match(/Subject Key Identifier:\s+(\S+)/)[1]);
  expect(textOf(renewed)).toBe(textOf(ca));
  expect([isIssuedBy(leaf, ca), isIssuedBy(leaf, renewed)]).toEqual([true, true]);
});
