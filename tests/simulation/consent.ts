// What the user has agreed to, as read from the plans that they were shown. The daemon may do no more.
import { sha256 } from "../../packages/sdk/src/internal.ts";

const digestOf = (content) => `sha256:${sha256(content).slice(0, 12)}`;

export class Consent {
  /** The digests of the manifests and files that the cluster has, or that an unfinished operation was to give it. */
  #content = new Set();
  #operation;

  constructor(site) {
    this.site = site;
  }

  get allowsOutage() {
    return this.#operation?.outage === true;
  }

  /**
   * `loses` says whether a node may go, `restores` whether etcd may be made again from a snapshot or from none, and
   * `content` has digests. Only an operation that `applies` sends manifests.
   */
  give(operation) {
    this.#operation = { loses: () => false, restores: () => false, content: [], ...operation };
    // A renewal may start a cluster that is down, and then interrupts nothing that the user had.
    if (operation.command === "renew" && !this.site.etcd?.works) this.#operation.outage = true;
  }

  toPlan(command, { losses, changes }, applies) {
    const ofNodes = losses.filter((loss) => loss.endsWith("with all the data there"));
    const words = new Set(ofNodes.flatMap((loss) => loss.split(/[ ,]+/)));
    this.give({
      command,
      loses: (name) => words.has(name),
      restores: (snapshot) =>
        losses.some((loss) => loss.includes(snapshot ? `goes back to ${snapshot.takenAt}` : "goes on from")),
      outage: losses.some((loss) => /API (is )?down/.test(loss)),
      content: changes.map(({ to }) => to),
      applies,
    });
  }

  /** With no plan, an `apply` or a `scale` is of the files as they are, and a confirmation is of whatever it takes. */
  withoutPlan(command, confirmed, applies, texts) {
    const content = applies ? texts.map(digestOf) : [];
    this.give({ command, loses: () => confirmed, restores: () => confirmed, outage: confirmed, content, applies });
  }

  /** A later operation may go on with the content of one that has begun. */
  carryOver() {
    for (const digest of this.#operation.content) this.#content.add(digest);
  }

  /** The cluster has these, and no earlier version may come back. */
  settleOn(texts) {
    this.#content = new Set(texts.map(digestOf));
  }

  /** A host that was out of reach when it left stays given up, and is wiped when it answers. */
  checkLoss(host, how) {
    const { command, loses } = this.#operation;
    // A crash just after the record says so keeps the release from returning.
    const parked = this.site.record?.nodes.some(({ name, leaving }) => name === host?.name && leaving?.parked);
    if (host?.owner && !host.owner.givenUp && !parked && !loses(host.name))
      this.site.violate("only what was shown", `${command} ${how} ${host.name}, which its plan did not name`);
  }

  checkRestore(snapshot) {
    const { command, restores } = this.#operation;
    const source = snapshot?.id ?? "a survivor's data";
    if (!restores(snapshot))
      this.site.violate("only what was shown", `${command} restores ${source}, which its plan did not name`);
  }

  checkContent(text, where) {
    const [{ command, content }, digest] = [this.#operation, digestOf(text)];
    if (!content.includes(digest) && !this.#content.has(digest))
      this.site.violate("only what was applied", `${command} puts content ${where} that no plan has named`);
  }

  /** They go in over live changes. Any operation may finish a create. */
  checkManifest(text) {
    const { command, applies } = this.#operation;
    this.checkContent(text, "in the cluster");
    if (!applies && this.site.record.stage === "built")
      this.site.violate("only what was applied", `${command} applies the manifests again`);
  }
}
