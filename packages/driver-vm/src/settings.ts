import { cidr, type DriverSchemas, localPath, mebibytesIn, rule, size, whole, z } from "@quorate/sdk";

const imageUrl = z.string().check(
  rule((value) => {
    if (!/^https?:\/\//.test(value) || !URL.canParse(value)) return ["must be an http:// or https:// URL"];
    const { username, password } = new URL(value);
    return username || password
      ? ["must not hold a user or a password, since the spec is stored", "Download the image, and name it in `image`."]
      : undefined;
  }),
);

const imageSum = z
  .string()
  .regex(/^((sha256:)?[0-9a-fA-F]{64}|(sha512:)?[0-9a-fA-F]{128})$/, "must be a SHA-256 or a SHA-512, in hexadecimal");

export const DEFAULT_SIZES = { cpus: 2, memory: "2GiB", disk: "20GiB" } as const;

const cpus = whole(1, 255);

export const settings = z
  .strictObject({
    image: localPath.describe("A cloud image with cloud-init, as a qcow2 or raw file."),
    imageUrl: imageUrl.describe("Where to download the image from, instead of `image`."),
    imageSum: imageSum.describe("The SHA-256 or SHA-512 of what `imageUrl` names."),
    cpus: cpus.describe(`Each guest's processors. The default is ${DEFAULT_SIZES.cpus}.`),
    memory: size.describe(`Each guest's memory. The default is ${DEFAULT_SIZES.memory}.`),
    disk: size.describe(`The size that each guest's disk may grow to. The default is ${DEFAULT_SIZES.disk}.`),
    accel: z
      .enum(["auto", "kvm", "hvf", "tcg"])
      .describe("`tcg` is emulation. The default, `auto`, takes KVM or HVF where it works."),
    subnet: cidr(16, 26).describe("The range of the guests' shared network. The default is a /24."),
  })
  .partial();

export const machineSettings = z
  .strictObject({
    cpus: cpus.describe("Instead of `driver.cpus`."),
    memory: size.describe("Instead of `driver.memory`."),
    disk: size.describe("Instead of `driver.disk`."),
  })
  .partial();

export const schemas = { name: "vm", settings, machineSettings } satisfies DriverSchemas;

export type Settings = z.output<typeof settings>;
export type MachineSettings = z.output<typeof machineSettings>;

export interface Sizes {
  readonly cpus: number;
  readonly memoryMiB: number;
  readonly diskMiB: number;
}

export const sizesOf = (cluster: Settings, own: MachineSettings): Sizes => ({
  cpus: own.cpus ?? cluster.cpus ?? DEFAULT_SIZES.cpus,
  memoryMiB: mebibytesIn(own.memory ?? cluster.memory ?? DEFAULT_SIZES.memory),
  diskMiB: mebibytesIn(own.disk ?? cluster.disk ?? DEFAULT_SIZES.disk),
});
