import { expect, onTestFinished, test } from "vitest";
import { ECHO, withOwnHelm, writeChart } from "../support/charts.ts";
import { eventually } from "../support/cluster.ts";
import { cutOff, HOSTS, listOf, on, operatorOf } from "../support/hosts.ts";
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
});

describeWith(HOSTS, "a cluster on hosts, one of which is lost", () => {
  const { user, file } = operatorOf(2);

  test("has an add-on turned off and on, and says what stays on that host", async () => {
    const spec = { servers: listOf("host1"), agents: listOf("host2") };
    await user.quorate("apply", "-f", file(spec));
    onTestFinished(await cutOff("host2"));
    await user.kubectl("wait", "node/host2", "--for=condition=Ready=Unknown", "--timeout=2m");

    const { status, stderr } = await user.try(["addons", "prod", "--disable", "networkPolicy", "--yes"]);
    expect([status, stderr]).toEqual([0, expect.stringContaining("host2 keeps the rules of NetworkPolicies")]);
    expect(await user.kubectl("get", "namespaces", "-o", "name")).not.toContain("quorate-network-policy");

    await user.quorate("addons", "prod", "--enable", "networkPolicy");
    expect((await user.get("daemonset", "kube-router", "-n", "quorate-network-policy")).status.numberReady).toBe(1);
  });
});
