import { type Call, installFiles, LOOPBACK } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";

export const PROXY_DROP_IN = "/etc/systemd/system/containerd.service.d/quorate-proxy.conf";

/** Only containerd gets the proxy, for its pulls. Nothing that carries the cluster's own traffic ever sees it. */
export async function setProxy(session: Session, node: string, call: Call): Promise<void> {
  const { proxy: { http, https, noProxy = [] } = {}, network } = session.record.spec;
  const { podCIDR, serviceCIDR, domain } = network;
  const direct = ["localhost", LOOPBACK, podCIDR, serviceCIDR, ".svc", ".quorate.internal", `.${domain}`, ...noProxy];
  const variables = Object.entries({ HTTP_PROXY: http, HTTPS_PROXY: https, NO_PROXY: direct.join(",") }).filter(
    ([, value]) => value,
  );
  const content = `[Service]\n${variables.map(([name, value]) => `Environment=${name}=${value}\n`).join("")}`;
  await change(session, node, await installFiles([{ path: PROXY_DROP_IN, content, mode: 0o644 }]), call);
  const restart = script("Restarting containerd", "systemctl daemon-reload && systemctl restart containerd");
  await change(session, node, { ...restart, mark: "proxy" }, call);
}
