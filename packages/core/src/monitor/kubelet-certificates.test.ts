import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { isOwnRequest } from "./kubelet-certificates.ts";

const record = builtCluster({ api: { sans: ["*.api.example", "192.0.2.1"] } });
const nodes = ["edge", "kubernetes", "a.api.example"].map((name, index) => ({ name, address: `10.0.0.${50 + index}` }));

function isApproved(node, names) {
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "/dev/null"];
  const subject = [
    "-subj",
    `/O=system:nodes/CN=system:node:${node}`,
    ...(names ? ["-addext", `subjectAltName=${names}`] : []),
  ];
  const request = execFileSync("openssl", ["req", "-new", ...key, ...subject], { stdio: "pipe" }).toString("base64");
  return isOwnRequest(record, nodes, { username: `system:node:${node}`, request });
}

test("a kubelet gets a certificate for its own name and addresses", () => {
  expect(isApproved("edge", "DNS:edge,IP:10.0.0.50,IP:198.51.100.7")).toBe(true);
});

test.each([
  ["another name", "edge", "DNS:edge,DNS:other"],
  ["another node's address", "edge", "DNS:edge,IP:10.0.0.51"],
  ["the endpoint's address", "edge", "IP:10.0.0.2"],
  ["the same as IPv6", "edge", "IP:::ffff:10.0.0.2"],
  ["an address among the API's SANs", "edge", "IP:192.0.2.1"],
  ["a Service's address", "edge", "IP:10.96.0.10"],
  ["an address as a DNS name", "edge", "DNS:198.51.100.7"],
  ["a name of another kind", "edge", "DNS:edge,URI:spiffe://edge"],
  ["no name", "edge", ""],
  ["its own name, which is the API's", "kubernetes", "DNS:kubernetes"],
  ["its own name, which is among the API's", "a.api.example", "DNS:a.api.example"],
  ["anything, without a Node", "ghost", "IP:198.51.100.7"],
])("but none for %s", (_what, node, names) => expect(isApproved(node, names)).toBe(false));
