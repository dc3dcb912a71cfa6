import { expect, onTestFinished } from "vitest";
import { BUNDLE } from "./hosts.ts";
import { docker, run } from "./run.ts";

const BASE = "busybox:stable";

/** An image that serves the text, which it has in /www/index.html. */
export async function buildImage(user, tag, page) {
  user.write("index.html", page);
  user.write("Dockerfile", `FROM ${BASE}\nCOPY index.html /www/\nCMD ["httpd", "-f", "-h", "/www"]\n`);
  user.write(".dockerignore", "*\n!index.html\n");
  const archive = "images/docker.io_library_busybox_stable.tar";
  await run("tar", ["-xf", BUNDLE, "-C", user.folder, archive]);
  await docker("load", "--input", `${user.folder}/${archive}`);
  await docker("build", "--tag", tag, user.folder).finally(() => docker("rmi", BASE));
}

/** Loads a new image, has a pod on each node read from it, and loads it again. */
export async function expectToLoadImage(user, cluster, nodes) {
  const tag = "test-loaded:dev";
  await buildImage(user, tag, "from the engine");
  onTestFinished(() => docker("rmi", tag));
  const names = [`docker.io/library/${tag}`];
  const load = async () =>
    (await user.json("image", "load", cluster, tag)).nodes.toSorted((a, b) => a.node.localeCompare(b.node));
  expect(await load()).toEqual(nodes.map((node) => ({ node, loaded: names, skipped: [] })));
  expect(await load()).toEqual(nodes.map((node) => ({ node, loaded: [], skipped: names })));

  for (const nodeName of nodes) {
    const flags = [
      "--restart=Never",
      "--image-pull-policy=Never",
      `--overrides=${JSON.stringify({ spec: { nodeName } })}`,
    ];
    await user.kubectl("run", "reader", `--image=${tag}`, ...flags, "--", "cat", "/www/index.html");
    await user.kubectl("wait", "pod/reader", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=5m");
    expect(await user.kubectl("logs", "reader")).toBe("from the engine");
    await user.kubectl("delete", "pod", "reader");
  }
}

/** Loads an image of one file, and returns the image's id. */
export async function loadFile(user, cluster, tag, content, ...flags) {
  user.write("layer", content);
  await run("tar", ["-cf", `${user.folder}/layer.tar`, "-C", user.folder, "layer"]);
  const id = await docker("import", `${user.folder}/layer.tar`, tag);
  await user.quorate("image", "load", cluster, tag, ...flags).finally(() => docker("rmi", tag));
  return id;
}

/** The id of the image that has this name in a node's container, if one has. */
export async function loadedOn(container, tag) {
  const ctr = (...args) => docker("exec", container, "ctr", "-n", "k8s.io", ...args);
  const [digest] = (await ctr("images", "list", `name==docker.io/library/${tag}`)).match(/sha256:\w{64}/) ?? [];
  return digest && JSON.parse(await ctr("content", "get", digest)).config.digest;
}
