// The CAs and the service account key at each stage of a rotation. At every moment, each node trusts the certificates of every other node.
import { type FullSpec, refusal } from "@quorate/sdk/internal";
import { CA_NAMES, type CAs, type ClusterPki } from "../cluster/record.ts";
import { adminFrom, createCAs, createServiceAccountKey, haveOneKey } from "./authorities.ts";

/** A CA that the cluster file names, and that is already in use, is not replaced. */
export async function beginRotation(spec: FullSpec, present: ClusterPki, own: Partial<CAs>): Promise<ClusterPki> {
  const others = await createCAs(spec, own);
  if (CA_NAMES.every((name) => haveOneKey(others[name], present[name])))
    throw refusal(
      "nothing-to-rotate",
      "The cluster already uses the three CAs that `certificates` names",
      "Point `certificates` at the new CAs, or remove it to have CAs generated. Then run `quorate apply`.",
    );
  return {
    ...present,
    rotation: { stage: "trust", others: { ...others, serviceAccount: await createServiceAccountKey(spec) } },
  };
}

/** Once every node trusts the new CA, reissues the admin credential from it, so that it outlasts the rotation. */
export const withLastingAdmin = async (spec: FullSpec, present: ClusterPki): Promise<ClusterPki> =>
  present.rotation?.stage === "trust" && present.rotation.others
    ? { ...present, admin: await adminFrom(spec, present.rotation.others) }
    : present;

export function nextStage({ rotation, ...present }: ClusterPki): ClusterPki {
  const { admin: _admin, ...others } = present;
  if (rotation?.stage === "trust") return { ...present, ...rotation.others, rotation: { stage: "reissue", others } };
  return rotation?.stage === "reissue" ? { ...present, rotation: { stage: "drop" } } : present;
}
