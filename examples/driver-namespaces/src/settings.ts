import { cidr, localPath, z } from "@quorate/sdk";

export const settings = z.strictObject({
  rootfs: localPath.describe("A folder with a Linux system that boots with systemd. It is never written to."),
  subnet: cidr(24, 24)
    .default("192.168.213.0/24")
    .describe("The machines' range. Each cluster has a switch of its own, so all may have the same."),
});

export type Settings = z.output<typeof settings>;
