// The authorities at each stage of their replacement. At every moment, each node trusts what any other may show it.
import { type FullSpec, refusal } from "@quorate/sdk/internal";
import { CA_NAMES, type CAs, type ClusterPki } from "../cluster/record.ts";
import { adminFrom, createCAs, haveOneKey } from "./authorities.ts";

const casOf = ({ cluster, etcd, frontProxy }: CAs): CAs => ({ cluster, etcd, frontProxy });

/** A CA that the file names, and that is in use already, stays. */
export async function beginRotation(spec: FullSpec, present: ClusterPki, own: Partial<CAs>): Promise<ClusterPki> {
  const others = await createCAs(spec, own);
  if (CA_NAMES.every((name) => haveOneKey(others[name], present[name])))
    throw refusal(
      "nothing-to-rotate",
      "The cluster has the three CAs that `certificates` names already",
      "Point it at the new ones, or remove it to have new ones made, and apply the file.",
    );
  return { ...present, rotation: { stage: "trust", others } };
}

/** Once every node trusts the new CA, a kubeconfig can be made that outlasts the rotation. */
export const withLastingAdmin = async (spec: FullSpec, present: ClusterPki): Promise<ClusterPki> =>
  present.rotation?.stage === "trust" && present.rotation.others
    ? { ...present, admin: await adminFrom(spec, present.rotation.others) }
    : present;

export function nextStage({ rotation, ...present }: ClusterPki): ClusterPki {
  if (rotation?.stage === "trust")
    return { ...present, ...rotation.others, rotation: { stage: "reissue", others: casOf(present) } };
  return rotation?.stage === "reissue" ? { ...present, rotation: { stage: "drop" } } : present;
}
