import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import offlineScript from "./offline-etcd.sh";

/** A machine with the images in $present, and a registry with those in $pullable. Only those in $tools have etcdutl. */
const MACHINE = `
pull() { [[ " $present $pullable " == *" $1 "* ]] || { echo "ctr: not found" >&2 && return 1; }; }
ctr() {
  case $1 in
    images) echo "$present" ;;
    run)
      if [[ $3 == *broken* ]]; then echo "ctr: no space left on device" && return 1; fi
      if [[ $5 == etcdutl && " $tools " != *" $3 "* ]]; then echo "executable file not found" && return 1; fi
      if [[ $5 == etcdutl || $3 == *:3.5* ]]; then echo --bump-revision; fi ;;
  esac
}
find_tool && echo "\${tool[0]} \${tool[2]}"`;

function chosen(image: string, { others = "", pullable = "", tools = `${others} ${pullable}` }): string {
  const env = { PATH: process.env.PATH, present: `${image} ${others}`, pullable, tools };
  const args = ["--norc", "-euc", offlineScript + MACHINE, "test", image, "/data", "1s"];
  const { stdout, stderr } = spawnSync("bash", args, { env, input: "", encoding: "utf8" });
  return (stdout + stderr).trim();
}

test.each([
  ["its own etcdutl", "a/etcd:3.7.0-0", { tools: "a/etcd:3.7.0-0" }, "a/etcd:3.7.0-0 etcdutl"],
  ["its own etcdctl", "a/etcd:3.5.21-0", {}, "a/etcd:3.5.21-0 etcdctl"],
  ["another image of its minor", "a/etcd:3.6.4-0", { others: "a/etcd:3.7.0-0 b/etcd:v3.6.9" }, "b/etcd:v3.6.9 etcdutl"],
  ["a later tag of its repository", "a:1/etcd:3.6.4-0", { pullable: "a:1/etcd:3.6.8-0" }, "a:1/etcd:3.6.8-0 etcdutl"],
])("a restore may use %s", (_, image, machine, tool) => {
  expect(chosen(image, machine)).toBe(tool);
});

test("says what is missing, and uses no other minor's tools", () => {
  expect(chosen("a/etcd:3.6.4-0", { others: "a/etcd:3.7.0-0" })).toBe(
    "error: a/etcd:3.6.4-0 has no etcdutl, and a/etcd:3.6.8-0 cannot be pulled: ctr: not found",
  );
});

test("does not take a container that cannot start for a missing tool", () => {
  expect(chosen("broken/etcd:3.6.8-0", {})).toBe("ctr: no space left on device");
});
