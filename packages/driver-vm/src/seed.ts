// What cloud-init reads at a guest's first boot, from its NoCloud source.
import type { KeyPair } from "@quorate/driver-ssh/transport";
import { prefixOf } from "@quorate/sdk";
import type { Hardware } from "./arguments.ts";
import { addressOf, macsOf } from "./network.ts";

/** JSON is YAML in which every string has quotes, so no name or MAC address is taken for a number. */
const yaml = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;

export function seedFiles(
  { name, uuid, slot, networks }: Hardware,
  hostKey: KeyPair,
  loginKey: string,
): Record<string, string> {
  const macs = macsOf(slot);
  const user = {
    hostname: name,
    manage_etc_hosts: "localhost",
    disable_root: false,
    ssh_pwauth: false,
    users: [{ name: "root", ssh_authorized_keys: [loginKey] }],
    ssh_keys: { ed25519_private: hostKey.private, ed25519_public: hostKey.public },
    ssh: { emit_keys_to_console: false },
    no_ssh_fingerprints: true,
  };
  const ethernets = {
    outside: { match: { macaddress: macs.outside }, dhcp4: true },
    shared: {
      match: { macaddress: macs.shared },
      addresses: [`${addressOf(networks, slot)}/${prefixOf(networks.shared)}`],
    },
  };
  return {
    "meta-data": yaml({ "instance-id": uuid, "local-hostname": name }),
    "user-data": `#cloud-config\n${yaml(user)}`,
    "network-config": yaml({ version: 2, ethernets }),
  };
}
