import { expect, test } from "vitest";
import { ECHO, withOwnHelm, writeChart } from "../support/charts.ts";
import { eventually } from "../support/cluster.ts";
import { on } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-addon-failures";

const HOOK = `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Values.hook }}, annotations: {helm.sh/hook: post-install}}
`;

describeWith([...CLUSTERS, "the lab", "helm"], "a new cluster whose chart fails, and then a node", () => {
  const user = withOwnHelm(userForSuite());
  const chart = writeChart(user, "web", { ...ECHO, "templates/hook.yaml": HOOK });
  const file = (hook) =>
    user.write("cluster.yaml", { name: NAME, agents: 1, charts: [{ name: "web", chart, values: { hook } }] });

  test("is Ready and in the kubeconfig all the same", async () => {
    const { status, stderr } = await user.try(["create", "-f", file("Not_A_Name")]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("chart-failed")]);
    expect((await user.json("status", NAME)).phase).toBe("Ready");
    await user.kubectl("get", "configmap", "web");
  });

  test("runs the hooks of an install once the values are right", async () => {
    await user.quorate("apply", "-f", file("hooked"));
    await user.kubectl("get", "configmap", "hooked");
  });

  test("gets its provisioner back on another node when one is lost", async () => {
    const provisioners = async () => (await user.get("pods", "-n", "quorate-storage")).items;
    await on(`${NAME}-agent-1`, "systemctl stop kubelet containerd");
    await user.kubectl("wait", `node/${NAME}-agent-1`, "--for=condition=Ready=Unknown", "--timeout=2m");
    await eventually(async () => {
      expect((await provisioners()).map(({ spec }) => spec.nodeName)).toContain(`${NAME}-server-1`);
      const { addons } = await user.json("addons", NAME);
      expect(addons.filter(({ ready }) => ready).map(({ name }) => name)).toEqual(["networkPolicy", "storage"]);
    });
  });

  test("has an add-on turned off and on while that node is down", async () => {
    const namespaces = () => user.kubectl("get", "namespaces", "-o", "name");
    await user.quorate("addons", NAME, "--disable", "networkPolicy", "--yes");
    expect(await namespaces()).not.toContain("quorate-network-policy");
    await user.quorate("addons", NAME, "--enable", "networkPolicy");
    const { status } = await user.get("daemonset", "kube-router", "-n", "quorate-network-policy");
    expect(status.numberReady).toBe(1);
  });
});
