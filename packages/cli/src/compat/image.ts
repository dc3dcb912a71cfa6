// The node image that a file or a flag names.
import { kindVersionOf } from "@quorate/driver-docker/settings";
import { quote, whyTooOld } from "@quorate/sdk/internal";
import type { Path, Translation } from "./translation.ts";

/** k3d takes `latest`, `stable` and `+CHANNEL` for an image of k3s. */
export const isK3s = (image: string): boolean => /(^|\/)k3s(:|@|$)|^(latest|stable|\+.*)$/.test(image);

/** Of a k3s image, only the minor is taken, since kind publishes an image for only some patches. */
export function setImage(to: Translation, image: string | undefined, from: Path): void {
  if (!image) return;
  const version = isK3s(image) ? image.match(/(?:^\+|k3s:)v?(1\.\d+)/)?.[1]?.replace(/^/, "v") : kindVersionOf(image);
  const tooOld = version && whyTooOld(version);
  if (tooOld) to.refuse(from, `Kubernetes ${tooOld}`, "Name a later image, or leave it out for the default version.");
  else if (isK3s(image)) {
    to.set(["kubernetes", "version"], version, from);
    to.note(
      from,
      `the nodes run kubeadm's Kubernetes, ${version ? `in kind's patch of ${version}` : "in Quorate's default version"}`,
    );
  } else if (/:.*-k3s\d/.test(image))
    to.refuse(from, `${quote(image)} is built on k3s, and Quorate's nodes run kubeadm`, "Build it on kindest/node.");
  else to.set(["driver", "image"], image, from);
}
