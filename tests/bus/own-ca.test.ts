import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createPki } from "../../packages/core/src/pki/authorities.ts";
import { readUserCAs } from "../../packages/core/src/session/sources.ts";
import { describeWith } from "../support/needs.ts";
import { ECDSA, opensslCa, RSA } from "../support/openssl.ts";
import { userForSuite } from "../support/user.ts";

describeWith(["openssl"], "a CA of the user's own", () => {
  const user = userForSuite();
  const make = (options?) => opensslCa(user.folder, "Zoë's CA", options);
  const read = async (ca) => (await readUserCAs({ certificates: { ca } })).cluster;
  const openssl = (...args) => execFileSync("openssl", args, { stdio: "pipe" });

  test.each([
    ["an RSA root", () => make({ key: RSA })],
    ["an ECDSA intermediate", () => make({ key: ECDSA, issuer: make({ key: RSA }) })],
    ["one with no key id", () => make({ more: ["-addext", "subjectKeyIdentifier=none"] })],
  ])("that is %s signs leaves that OpenSSL verifies, and is trusted alone", async (_what, ca) => {
    const { admin, cluster } = await createPki({}, { cluster: await read(ca()) });
    const files = ["-CAfile", user.write("trusted", cluster.cert), user.write("leaf", admin.cert)];
    expect(String(openssl("verify", "-partial_chain", "-purpose", "sslclient", ...files))).toContain("OK");
    expect(cluster.cert.match(/BEGIN/g)).toHaveLength(1);
  });

  test.each([
    ["with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["indented, below a description", (text) => `Bag Attributes\n${text.replace(/^/gm, "    ")}`],
    ["on one line", (text) => text.replaceAll("\n", " ")],
    [
      "with the root first",
      (text) =>
        text
          .split(/(?=-----BEGIN)/)
          .reverse()
          .join(""),
    ],
  ])("is the same when saved %s, and with its key in the same file", async (_how, save) => {
    const ca = make({ issuer: make() });
    const both = user.write("both.pem", save(readFileSync(ca.certFile, "utf8") + readFileSync(ca.keyFile, "utf8")));
    expect(await read({ certFile: both, keyFile: both })).toEqual(await read(ca));
  });

  const converted = (ca, key, ...args) => ({ ...ca, [key]: user.write("converted", openssl(...args, "-in", ca[key])) });

  test.each([
    ["No certificate in", () => ({ ...make(), keyFile: make().keyFile })],
    ["is not a CA's certificate", () => make({ more: ["-addext", "basicConstraints=CA:FALSE"] })],
    ["cannot use for a CA", () => make({ key: ["ed25519"] })],
    ["cannot use for a CA", () => make({ key: ["rsa:1024"] })],
    ["has a passphrase", () => converted(make(), "keyFile", "pkey", "-aes256", "-passout", "pass:test")],
    ["holds no certificate in PEM", () => converted(make(), "certFile", "x509", "-outform", "der")],
    ["there is no such file", () => ({ ...make(), keyFile: `${user.folder}/absent` })],
  ])("is refused: %s", async (why, ca) => {
    await expect(read(ca())).rejects.toThrow(why);
  });

  test("cannot serve for two purposes", async () => {
    const ca = make();
    await expect(readUserCAs({ certificates: { ca, frontProxyCa: ca } })).rejects.toThrow("are one CA");
  });
});
