import { DEFAULT_KUBERNETES_VERSION, meetsVersion, minorOf, refusal, whyTooOld } from "@quorate/sdk";

/**
 * The images of kind 0.30 to 0.32, newest first. From kubernetes-sigs/cluster-api, test/infrastructure/kind/mapper.go,
 * and the history of kubernetes-sigs/kind, pkg/apis/config/defaults/image.go.
 */
const NODE_DIGESTS = new Map([
  ["v1.36.1", "3489c7674813ba5d8b1a9977baea8a6e553784dab7b84759d1014dbd78f7ebd5"],
  ["v1.35.5", "ce977ae6d65918d0b58a5f8b5e940429c2ce42fa3a5619ec2bbc60b949c0ac95"],
  ["v1.35.1", "05d7bcdefbda08b4e038f644c4df690cdac3fba8b06f8289f30e10026720a1ab"],
  ["v1.35.0", "452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f"],
  ["v1.34.8", "02722c2dedddcfc00febf5d27fbeb9b7b2c14294c82109ff4a85d89ac9ba3256"],
  ["v1.34.3", "08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48"],
  ["v1.34.0", "7416a61b42b1662ca6ca89f02028ac133a309a2a30ba309614e8ec94d976dc5a"],
  ["v1.33.12", "3f5c8443c620245e4d355cfe09e96a91ead32ceaa569d3f1ca9edf0cb2fe2ff4"],
  ["v1.33.7", "d26ef333bdb2cbe9862a0f7c3803ecc7b4303d8cea8e814b481b09949d353040"],
  ["v1.33.4", "25a6018e48dfcaee478f4a59af81157a437f15e6e140bf103f85a2e7cd0cbbf2"],
  ["v1.32.11", "5fc52d52a7b9574015299724bd68f183702956aa4a2116ae75a63cb574b35af8"],
  ["v1.31.14", "6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b"],
]);

/**
 * A minor alone gets its newest patch in the table, or else its first, which kind always publishes.
 * A version that is not in the table goes by its tag, so that a new image needs no new Quorate.
 */
export function nodeImageFor(wanted = `v1.${minorOf(DEFAULT_KUBERNETES_VERSION)}`): string {
  const known = [...NODE_DIGESTS].find(([version]) => meetsVersion(version, wanted));
  if (known) return `kindest/node:${known[0]}@sha256:${known[1]}`;
  return `kindest/node:${wanted.split(".").length > 2 ? wanted : `${wanted}.0`}`;
}

const versionIn = (image: string): string | undefined => image.match(/:(v1\.\d+\.\d+)(@|$)/)?.[1];

/** Only kind's tags are sure to be versions of Kubernetes. */
export const kindVersionOf = (image: string): string | undefined =>
  /(^|\/)kindest\/node:/.test(image) ? versionIn(image) : undefined;

/** For an image that cannot be pulled: the way to a patch that kind may never have published. */
export function unpublishedHint(image: string): string | undefined {
  const version = kindVersionOf(image);
  if (!version || image.includes("@") || version.endsWith(".0")) return undefined;
  return `kind publishes only some patches. To get any other, create the cluster with v1.${minorOf(version)}, and then run \`quorate upgrade\` with \`--kubernetes-version ${version}\`.`;
}

/** Checks the version in the image's tag, which is all that can be known without running it. */
export function assertImageMeets(image: string, wanted: string | undefined): void {
  const change = "change the image: `driver.image` or QUORATE_NODE_IMAGE.";
  const ofKind = kindVersionOf(image);
  const tooOld = ofKind && whyTooOld(ofKind);
  if (tooOld)
    throw refusal(
      "bad-image",
      `The node image ${image} cannot be used. Kubernetes ${tooOld}`,
      `Leave out or ${change}`,
    );
  const tagged = versionIn(image);
  if (!wanted || !tagged || meetsVersion(tagged, wanted)) return;
  const hint = `Leave the version out, or ${change}`;
  throw refusal("version-mismatch", `Kubernetes ${wanted} was asked for, but the node image is ${image}`, hint);
}
