import { type Finding, firstFew, LOOPBACK, type Spec } from "@quorate/sdk/internal";
import { driverDefaults } from "../drivers.ts";

/** Warns of ports published on a remote Docker engine's loopback address, which this machine cannot reach. */
export async function remoteEngineNotes({ driver, ports = [] }: Spec): Promise<Finding[]> {
  const hidden = ports.filter(({ address }) => address === LOOPBACK).map(({ port }) => String(port));
  if (hidden.length === 0) return [];
  const engine = String(driver?.host ?? (await driverDefaults(driver?.name).catch(() => undefined))?.docker?.host);
  const host = engine.startsWith("tcp://") && URL.canParse(engine) && new URL(engine).hostname;
  if (!host || /^(localhost$|127\.|\[::1\])/.test(host)) return [];
  const message = `only ${host}, where the engine runs, can reach ${firstFew(hidden, 5)}`;
  return [{ path: "ports", message, hint: `For other machines, give an address, as in 0.0.0.0:${hidden[0]}:TARGET.` }];
}
