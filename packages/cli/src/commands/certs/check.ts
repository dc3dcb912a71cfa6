import { MOST_TIMEOUT_SCALE, problem } from "@quorate/sdk/internal";
import { Merges } from "@quorate/sdk/kubeconfig";
import { QuorateCommand } from "../../command.ts";
import { durationFlag, nameArg } from "../../flags.ts";
import { describeCertificates, EXPIRY_MARGIN_MS } from "../../render/certificates.ts";
import { plural } from "../../render/terminal.ts";

/** Only a backstop: the daemon applies its own, shorter timeout. */
const ANSWER_WITHIN_MS = MOST_TIMEOUT_SCALE * 60_000;

export class CertsCheck extends QuorateCommand {
  static override summary = "List every certificate on the machines, in the daemon and in your kubeconfig.";
  static override description =
    "It exits 1 if a certificate expires soon, or a node cannot be read. It works while the Kubernetes API is down.";
  static override examples = ["quorate certs check demo", "quorate certs check prod --within 90d --json"];
  static override args = { name: nameArg };
  static override flags = {
    within: durationFlag({ summary: "Fail if a certificate expires within this time. The default is 30d." }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(CertsCheck);
    const { name } = args;
    const { certificates: found, unread } = await (await this.credentials(name)).using(() =>
      this.request("certs.check", { name }, ANSWER_WITHIN_MS),
    );
    const exported = await new Merges(this.home, name).certificates();
    const certificates = [...found, ...exported]
      .map((each) => ({ ...each, near: Date.parse(each.expiresAt) - Date.now() <= (flags.within ?? EXPIRY_MARGIN_MS) }))
      .sort((a, b) => a.expiresAt.localeCompare(b.expiresAt));
    const near = certificates.filter((each) => each.near);
    const result = { certificates, unread };
    if (near.length + unread.length === 0) return this.print(result, describeCertificates(certificates));

    this.printText(describeCertificates(certificates));
    const faults = [
      ...(near[0] ? [`Expired or expiring soon: ${plural(near.length, "certificate")}`] : []),
      ...unread.map(({ node, why }) => `The certificates of ${node} could not be read: ${why}`),
    ];
    const stale = near.every((each) => exported.some((own) => own.name === each.name));
    const remedy = stale ? `kubeconfig ${name} --merge` : `certs renew ${name}`;
    const [code, hint] = near[0] ? ["certificates-expiring", `Run \`quorate ${remedy}\`.`] : ["machine-down"];
    this.fail(problem(code, faults.join(". "), hint), result);
  }
}
