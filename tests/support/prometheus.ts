import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { freePort } from "../../packages/sdk/src/index.ts";
import { eventually } from "./cluster.ts";
import { start } from "./run.ts";

/** Has the user's next daemon serve metrics, and gives the address. */
export async function serveMetrics(user) {
  const listen = `127.0.0.1:${await freePort()}`;
  mkdirSync(user.home, { recursive: true });
  user.write("home/config.yaml", { metrics: { listen } });
  return listen;
}

/** A real Prometheus. It evaluates the rules each second, and without their `for`, which tests/bus/alerts.test.ts checks. */
export async function startPrometheus(user, target, rulesFile) {
  const { groups } = parse(readFileSync(rulesFile, "utf8"));
  for (const rule of groups.flatMap(({ rules }) => rules)) rule.for = "0s";
  const config = user.write("prometheus.yaml", {
    global: { scrape_interval: "1s", evaluation_interval: "1s" },
    rule_files: [user.write("rules.yaml", { groups })],
    scrape_configs: [{ job_name: "quorate", static_configs: [{ targets: [target] }] }],
  });
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [`--config.file=${config}`, `--storage.tsdb.path=${join(user.folder, "tsdb")}`];
  const { child, ended } = start("prometheus", [...flags, `--web.listen-address=${address}`]);
  const query = async (expression) => {
    const response = await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query: expression })}`);
    return (await response.json()).data.result;
  };
  await eventually(() => query("up"));
  return {
    values: async (expression) => (await query(expression)).map(({ value }) => Number(value[1])),
    firing: async () => (await query('ALERTS{alertstate="firing"}')).map(({ metric }) => metric.alertname),
    stop: () => child.kill() && ended,
  };
}
