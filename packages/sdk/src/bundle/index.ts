export { Cache } from "./cache.ts";
export { type BundleSources, downloadContents } from "./download.ts";
export { ARCHITECTURES, type Architecture, BINARIES, type BundleManifest, readBundleManifest } from "./manifest.ts";
export { officialImages } from "./official.ts";
export { contentsOf, manifestOf, packBundle } from "./pack.ts";
