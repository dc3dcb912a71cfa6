import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect } from "vitest";
import { INSTALLS } from "./installed.ts";
import { TOFU } from "./needs.ts";
import { lines, run, start } from "./run.ts";
import { userForSuite } from "./user.ts";

export const TERRAFORM = ["OpenTofu", "Go", "nats-server", "the installed package"];

const PROVIDERS = `terraform {
  required_providers {
    quorate    = { source = "quorate/quorate" }
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}`;

/** Installs the provider from the installed package, and gives the variables that lead to it. */
export function providerForSuite() {
  const installer = userForSuite();
  const [prefix] = ["tarball", "git"].map((way) => `${INSTALLS}/${way}`).filter(existsSync);
  const env = {
    HOME: installer.folder,
    PATH: `${prefix}/bin:${process.env.PATH}`,
    CHECKPOINT_DISABLE: "1",
    TF_CLI_CONFIG_FILE: undefined,
  };
  beforeAll(async () => {
    const caches = JSON.parse(await run("go", ["env", "-json", "GOCACHE", "GOMODCACHE"]));
    await run("quorate", ["terraform", "install"], { env: { ...installer.env, ...caches, ...env } });
  });
  return env;
}

/** A user's folder with a configuration. */
export class Workspace {
  constructor(
    private user,
    private env,
    public folder = user.folder,
  ) {}

  async init() {
    mkdirSync(join(this.folder, "terraform.d"), { recursive: true });
    symlinkSync(process.env.LAB_TOFU_PLUGINS, join(this.folder, "terraform.d/plugins"));
    writeFileSync(join(this.folder, "providers.tf"), PROVIDERS);
    await this.run("init");
    return this;
  }

  write(configuration) {
    writeFileSync(join(this.folder, "main.tf"), configuration);
    return this;
  }

  options(env) {
    return { cwd: this.folder, env: { ...this.user.env, ...this.env, ...env } };
  }

  run(...args) {
    return run(TOFU, args, this.options());
  }

  /** `ended` has what the command planned, and its errors and warnings. */
  start(args, { env, ...options } = {}) {
    const { child, ended } = start(TOFU, [args[0], "-json", ...args.slice(1)], { ...this.options(env), ...options });
    const outcome = ({ status, stdout, stderr }) => {
      const messages = lines(stdout).flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
      const told = (severity) =>
        messages.flatMap(({ diagnostic }) =>
          diagnostic?.severity === severity
            ? `${diagnostic.summary} | ${diagnostic.snippet?.code.trim() ?? ""} | ${diagnostic.detail}`
            : [],
        );
      const planned = messages.flatMap(({ type, change }) =>
        type === "planned_change" && change.action !== "open" ? `${change.action} ${change.resource.addr}` : [],
      );
      return { status, planned, errors: [...told("error"), ...lines(stderr)], warnings: told("warning") };
    };
    return { child, ended: ended.then(outcome) };
  }

  try(args, options) {
    return this.start(args, options).ended;
  }

  /** Saves the plan as `saved`. */
  plan(...flags) {
    return this.try(["plan", "-out=saved", ...flags]);
  }

  async savedChange(address = "quorate_cluster.this") {
    const { resource_changes } = JSON.parse(await this.run("show", "-json", "saved"));
    return resource_changes.find((each) => each.address === address).change;
  }

  async expectEmptyPlan() {
    expect(await this.plan("-detailed-exitcode")).toMatchObject({ errors: [], planned: [], status: 0 });
  }

  async applySaved() {
    expect(await this.try(["apply", "saved"])).toMatchObject({ errors: [], status: 0 });
    await this.expectEmptyPlan();
  }

  /** Applies the configuration, and gives its plan. */
  async apply(configuration) {
    const plan = await this.write(configuration).plan();
    expect(plan.errors).toEqual([]);
    await this.applySaved();
    return plan;
  }

  async destroy() {
    expect(await this.try(["destroy", "-auto-approve"])).toMatchObject({ errors: [], status: 0 });
  }

  get state() {
    return readFileSync(join(this.folder, "terraform.tfstate"), "utf8");
  }

  attributes(type = "quorate_cluster", mode = "managed") {
    return JSON.parse(this.state).resources.find((each) => each.type === type && each.mode === mode)?.instances[0]
      .attributes;
  }
}

export const clusterBlock = (name, ...body) => `resource "quorate_cluster" "this" {
  name = "${name}"
  ${body.join("\n")}
}
`;

export const block = (name, ...body) => `${name} {\n${body.join("\n")}\n}\n`;

export const WITHOUT_ADDONS = block("addons", "network_policy = false", block("storage", "enabled = false"));

/** A ConfigMap, through the Kubernetes provider and with the credentials of `source`. */
export const configMapFrom = (source) => `provider "kubernetes" {
  host                   = ${source}.endpoint
  cluster_ca_certificate = ${source}.cluster_ca_certificate
  client_certificate     = ${source}.client_certificate
  client_key             = ${source}.client_key
}

resource "kubernetes_config_map_v1" "precious" {
  metadata { name = "precious" }
  data = { data = "kept" }
}
`;
