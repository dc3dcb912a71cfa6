export { Cache } from "./cache.ts";
export { downloadContents, type Mirrors } from "./download.ts";
export { ARCHITECTURES, type Architecture, BINARIES, type BundleManifest, readBundleManifest } from "./manifest.ts";
export { officialBundle } from "./official-bundle.ts";
export { contentsOf, manifestOf, packBundle } from "./pack.ts";
