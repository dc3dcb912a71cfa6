packages:
  - packages/*
engineStrict: true
# None of these needs its install script: esbuild ships its binary as a package, and the rest are optional add-ons.
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - protobufjs
  - ssh2
