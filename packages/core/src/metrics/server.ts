import { createServer } from "node:http";
import { messageOf } from "@quorate/sdk/internal";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import { summaryOf } from "../cluster/health.ts";
import type { Backups } from "../monitor/backups.ts";
import type { Monitor } from "../monitor/monitor.ts";
import type { Store } from "../store/store.ts";
import { registryOf } from "./gauges.ts";

interface Sources {
  readonly store: Store;
  readonly monitor: Monitor;
  readonly backups: Backups;
}

/** It reads the daemon's memory and its snapshots' folder, and asks no machine. */
async function scrape({ store, monitor, backups }: Sources): Promise<Registry> {
  const clusters = store.list().map(async (record) => ({
    record,
    summary: summaryOf(record),
    status: monitor.latest(record),
    backups: await backups.summary(record),
  }));
  return registryOf(await Promise.all(clusters), store.unreadable().length);
}

/** A port that is taken must not keep the daemon from repairing clusters. Prometheus then reports it as down. */
export function serveMetrics({ host, port }: { host: string; port: number }, sources: Sources, log: Logger): void {
  const server = createServer(async (request, response) => {
    if (request.url?.split("?")[0] !== "/metrics") return void response.writeHead(404).end("See /metrics\n");
    try {
      const registry = await scrape(sources);
      const text = await registry.metrics();
      response.writeHead(200, { "content-type": registry.contentType }).end(text);
    } catch (err) {
      log.error({ err }, "cannot collect the metrics");
      response.writeHead(500).end("See `quorate daemon logs`\n");
    }
  });
  const fix = "Correct `metrics.listen` in config.yaml, and run `quorate daemon stop`.";
  server.on("error", (error) =>
    log.warn({ announce: true }, `Warning: Metrics are not served on ${host}:${port}: ${messageOf(error)}. ${fix}`),
  );
  server.listen(port, host).unref();
}
