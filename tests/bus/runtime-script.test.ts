// The script that upgrades a host's runtime, in a mount namespace, with programs that only tell their versions.
import { expect, test } from "vitest";
import runtime from "../../packages/core/src/node/runtime.sh";
import { describeWith } from "../support/needs.ts";
import { lines, run } from "../support/run.ts";

/** `has FOLDER VERSION PROGRAM...` makes programs. A containerd of the version BROKEN has no working CRI plugin. */
const HOST = `for folder in /usr/local/bin /opt /run; do mount -t tmpfs tmpfs $folder; done
  own=/usr/local/bin new=/opt/bundle
  has() { mkdir -p $1; for name in "\${@:3}"; do echo "echo $name $2" >$1/$name; chmod +x $1/$name; done; }
  systemctl() { containerd --version >/run/serving; echo restarted; }
  journalctl() { echo "failed to load plugin: bad setting"; }
  ctr() {
    if [[ $1 == version ]]; then echo "Server: $(</run/serving)"
    elif [[ $(</run/serving) == *$BROKEN ]]; then echo "cri error"; else echo "cri ok"; fi
  }
  export -f systemctl journalctl ctr`;

async function upgrade(installed, bundled, BROKEN = "none") {
  const put = (bin, cni, [containerd, runc, ptp]) =>
    `has ${bin} ${containerd} containerd ctr containerd-shim-runc-v2; has ${bin} ${runc} runc; has ${cni} ${ptp} ptp`;
  const script = `${HOST}; ${put("$own", "/opt/cni/bin", installed)}; ${put("$new/bin", "$new/cni", bundled)}
    containerd >/run/serving
    bash -c "$runtime" - $new/bin 2>&1 || echo failed
    cat /run/serving; containerd-shim-runc-v2; runc; /opt/cni/bin/ptp`;
  const env = { PATH: "/usr/local/bin:/usr/sbin:/usr/bin", runtime, BROKEN };
  return lines(await run("unshare", ["--mount", "bash", "-ec", script], { env }));
}

const having = ([containerd, runc, ptp]) => [
  `containerd ${containerd}`,
  `containerd-shim-runc-v2 ${containerd}`,
  `runc ${runc}`,
  `ptp ${ptp}`,
];

describeWith(["a mount namespace"], "a host's runtime", () => {
  const [old, later] = [
    ["1.7.24", "1.3.6", "unknown"],
    ["v2.3.7", "1.3.10", "v1.9.1"],
  ];

  test("takes each later program, and restarts containerd", async () => {
    expect(await upgrade(old, later)).toEqual(["restarted", ...having(later)]);
  });

  test("is never downgraded, and then not restarted", async () => {
    expect(await upgrade(later, old)).toEqual(having(later));
  });

  test("gets its earlier containerd back if the new one does not serve, with the cause", async () => {
    expect(await upgrade(old, later, "v2.3.7")).toEqual([
      "restarted",
      expect.stringMatching(/containerd 2\.3\.7 does not work.*bad setting/),
      "restarted",
      "failed",
      ...having([old[0], ...later.slice(1)]),
    ]);
  });
});
