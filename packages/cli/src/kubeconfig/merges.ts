// Merges a cluster into the user's kubeconfig, and remembers where, so that `delete` finds it from any shell.
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { contextName, ifAbsent, sha256 } from "@quorate/sdk/internal";
import writeFileAtomic from "write-file-atomic";
import { parseDocument } from "yaml";
import { editKubeconfig, readKubeconfig } from "./edit.ts";
import { addEntries, ownerOf, removeEntries } from "./entries.ts";

interface Merge {
  readonly version: 1;
  readonly path: string;
  readonly clusterId: string;
}

function kubeconfigFiles(env: NodeJS.ProcessEnv): string[] {
  const listed = (env.KUBECONFIG ?? "").split(delimiter).filter(Boolean);
  return listed.length > 0 ? listed.map((path) => resolve(path)) : [join(env.HOME || homedir(), ".kube", "config")];
}

export class Merges {
  private readonly folder: string;
  private readonly context: string;
  private readonly files: readonly string[];

  constructor(home: string, cluster: string, env: NodeJS.ProcessEnv = process.env) {
    this.folder = join(home, "kubeconfigs", cluster);
    this.context = contextName(cluster);
    this.files = kubeconfigFiles(env);
  }

  /** Where kubectl would write, and so the file whose entries it prefers. */
  get target(): string {
    return this.files.find((path) => existsSync(path)) ?? this.files[0] ?? "";
  }

  async list(): Promise<Merge[]> {
    const names = (await readdir(this.folder).catch(ifAbsent)) ?? [];
    return Promise.all(
      names
        .filter((name) => name.endsWith(".json"))
        .map(async (name) => JSON.parse(await readFile(join(this.folder, name), "utf8"))),
    );
  }

  async add(kubeconfig: string, use: boolean): Promise<string> {
    const merge: Merge = {
      version: 1,
      path: this.target,
      clusterId: ownerOf(parseDocument(kubeconfig), this.context) ?? "",
    };
    await editKubeconfig(merge.path, (document) => addEntries(document, kubeconfig, use));
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFileAtomic(join(this.folder, `${sha256(merge.path)}.json`), JSON.stringify(merge));
    return merge.path;
  }

  /** Entries of the same name that were made for another home's cluster stay. */
  async remove(clusterId: string | undefined): Promise<void> {
    const merges = await this.list();
    const ours = new Set([clusterId, ...merges.map((merge) => merge.clusterId)].filter(Boolean));
    for (const path of new Set([...merges.map((merge) => merge.path), ...this.files])) {
      const mentioned = (await readFile(path, "utf8").catch(() => "")).includes(this.context);
      if (!mentioned || !ours.has(ownerOf(await readKubeconfig(path), this.context))) continue;
      await editKubeconfig(path, (document) => {
        if (ours.has(ownerOf(document, this.context))) removeEntries(document, this.context);
      });
    }
    await this.forget();
  }

  forget(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}
