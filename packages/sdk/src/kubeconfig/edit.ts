// Edits a kubeconfig file atomically, under kubectl's lock, and keeps everything else in it.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type Document, isMap, parseDocument } from "yaml";
import {
  decodeText,
  errnoOf,
  failure,
  fileFault,
  formatDuration,
  ifAbsent,
  ProblemError,
  sleep,
  writeDurably,
  yamlFault,
} from "../internal.ts";

const LOCK_WITHIN_MS = 15_000;

/** kubectl's lock is a file created exclusively. A stale one is reported, and never removed. */
async function lock(path: string): Promise<void> {
  for (const started = Date.now(); Date.now() - started < LOCK_WITHIN_MS; await sleep(20 + Math.random() * 30)) {
    try {
      return await writeFile(path, "", { flag: "wx", mode: 0o600 });
    } catch (error) {
      if (errnoOf(error) !== "EEXIST") throw error;
    }
  }
  throw failure(
    "kubeconfig-locked",
    `${path} is still there after ${formatDuration(LOCK_WITHIN_MS)}`,
    "If no kubectl is running, remove that file.",
  );
}

export async function readKubeconfig(path: string): Promise<Document> {
  const bytes = await readFile(path).catch(ifAbsent);
  // `failsafe` keeps every value as text, so it is written back unchanged. Pretty errors would quote private keys.
  const source = bytes ? decodeText(bytes, path) : "";
  const document: Document = parseDocument(source, { schema: "failsafe", prettyErrors: false });
  const [error] = document.errors;
  if (error || (document.contents && !isMap(document.contents))) {
    const cause = error
      ? `line ${source.slice(0, error.pos[0]).split("\n").length}: ${yamlFault(error).message}`
      : "it is not a mapping";
    throw failure(
      "kubeconfig-invalid",
      `${path} is not a kubeconfig (${cause})`,
      "It was left as it is. Fix the file, or set KUBECONFIG to another.",
    );
  }
  return document;
}

export async function editKubeconfig(path: string, change: (document: Document) => void): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await lock(`${path}.lock`);
    try {
      const document = await readKubeconfig(path);
      const keepsRights = Boolean(document.contents);
      change(document);
      // Rewrite a JSON kubeconfig as YAML, and not as a mix of the two.
      if (isMap(document.contents)) document.contents.flow = false;
      await writeDurably(path, document.toString({ lineWidth: 0, indentSeq: false }), { keepsRights });
    } finally {
      await rm(`${path}.lock`, { force: true });
    }
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    throw failure(
      "kubeconfig-unwritable",
      `Cannot change ${path}: ${fileFault(error)}`,
      "Set KUBECONFIG to a file that you can write.",
    );
  }
}
