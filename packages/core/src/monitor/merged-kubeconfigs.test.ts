import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Merges } from "@quorate/sdk/kubeconfig";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { adminFrom, createPki } from "../pki/authorities.ts";
import { issue } from "../pki/certificate.ts";
import { exportKubeconfig } from "../pki/export.ts";
import { mergedKubeconfigs } from "./merged-kubeconfigs.ts";

const built = builtCluster({ certificates: { renewBefore: "auto" } });
const validFor = (certificateValidityPeriod) => ({ kubeadm: { clusterConfiguration: { certificateValidityPeriod } } });
let authorities: object;

beforeAll(async () => {
  authorities = await createPki(validFor("2h"));
});

/** Merges the kubeconfig of a record, and gives the file before and after the daemon has looked at it. */
async function merged(change, edit = (text) => text) {
  const home = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const [path, record] = [join(home, "config"), { ...built, authorities }];
  const { kubeconfig } = exportKubeconfig({ ...record, ...change });
  await new Merges(home, "demo", { KUBECONFIG: path }).add(kubeconfig, false);
  const before = edit(readFileSync(path, "utf8"));
  writeFileSync(path, before);
  await mergedKubeconfigs(home).start(record).onTick();
  return [before, readFileSync(path, "utf8")];
}

const withAdmin = async (admin) => ({ authorities: { ...authorities, admin: await admin } });

test("a merged kubeconfig gets the renewed credential, and keeps the user's own address", async () => {
  const tunnel = (text) => text.replace(/server: .*/, "server: https://tunnel:1");
  const [before, after] = await merged(await withAdmin(adminFrom(validFor("1h"), authorities)), tunnel);
  const [wanted] = await merged({}, tunnel);
  expect(before).not.toBe(wanted);
  expect(after).toBe(wanted);
});

test.each([
  ["a later credential", () => withAdmin(adminFrom(validFor("3h"), authorities))],
  ["a namesake's", async () => ({ ...(await withAdmin(adminFrom(validFor("1h"), authorities))), id: "other" })],
  [
    "another user's",
    () =>
      withAdmin(
        issue(
          { commonName: "me", usages: ["client"] },
          { algorithm: "ECDSA-P256", validForMs: 1000 },
          authorities.cluster,
        ),
      ),
  ],
])("%s is left alone", async (_whose, change) => {
  const [before, after] = await merged(await change());
  expect(after).toBe(before);
});
