// Merges a cluster into the user's kubeconfig, and remembers where, so that `delete` finds it from any shell.
import { X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { type Document, parseDocument } from "yaml";
import {
  type Certificate,
  contextName,
  describeCertificate,
  ifAbsent,
  readDocument,
  sha256,
  writeDocument,
  z,
} from "../internal.ts";
import { editKubeconfig, readKubeconfig } from "./edit.ts";
import { addEntries, certificateOf, ownerOf, removeEntries, renewEntries } from "./entries.ts";

const mergeSchema = z.object({ path: z.string(), clusterId: z.string(), digest: z.string().optional() });
type Merge = z.infer<typeof mergeSchema>;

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

  /** The file that kubectl would write to, whose entries take precedence. */
  get target(): string {
    return this.files.find((path) => existsSync(path)) ?? this.files[0] ?? "";
  }

  async list(): Promise<Merge[]> {
    const names = (await readdir(this.folder).catch(ifAbsent)) ?? [];
    const notes = names.filter((name) => name.endsWith(".json")).map((name) => join(this.folder, name));
    // Skip an unreadable record: a shell with the same KUBECONFIG still finds the context.
    const merges = await Promise.all(notes.map((note) => readDocument(note, mergeSchema).catch(() => undefined)));
    return merges.filter((merge) => merge !== undefined);
  }

  async add(kubeconfig: string, use: boolean): Promise<string> {
    const merge: Merge = {
      path: this.target,
      clusterId: ownerOf(parseDocument(kubeconfig), this.context) ?? "",
      digest: sha256(kubeconfig),
    };
    await editKubeconfig(merge.path, (document) => addEntries(document, kubeconfig, use));
    await writeDocument(join(this.folder, `${sha256(merge.path)}.json`), merge);
    return merge.path;
  }

  /** The client certificates in the user's kubeconfig files: of the cluster of this id, or else of any of its name. */
  async certificates(clusterId?: string): Promise<Certificate[]> {
    const found = [...new Set([...(await this.list()).map(({ path }) => path), ...this.files])].map(async (path) => {
      try {
        const document = await readKubeconfig(path);
        const certificate = this.certificateIn(document);
        const wanted = !clusterId || ownerOf(document, this.context) === clusterId;
        return certificate && wanted ? [{ node: null, name: path, ...certificate }] : [];
      } catch {
        // Skip an unreadable file, since kubectl cannot use its certificate either.
        return [];
      }
    });
    return (await Promise.all(found)).flat();
  }

  /** Puts a renewed credential in each file that an earlier one was merged into, and that still has it. */
  async renew(kubeconfig: string): Promise<void> {
    const fresh = parseDocument(kubeconfig);
    const [clusterId, next] = [ownerOf(fresh, this.context), this.certificateIn(fresh)];
    if (!clusterId || !next) return;
    const merged = new Set((await this.list()).map(({ path }) => path));
    const outdated = (await this.certificates(clusterId)).filter(
      ({ name, subject, expiresAt }) => merged.has(name) && subject === next.subject && expiresAt < next.expiresAt,
    );
    await Promise.all(
      outdated.map(({ name }) => editKubeconfig(name, (document) => renewEntries(document, this.context, fresh))),
    );
  }

  /** Keeps entries of the same name that belong to a cluster of another QUORATE_HOME. */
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

  private certificateIn(document: Document): ReturnType<typeof describeCertificate> | undefined {
    const pem = certificateOf(document, this.context);
    return pem && describeCertificate(new X509Certificate(pem));
  }
}
