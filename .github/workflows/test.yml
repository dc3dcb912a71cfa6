# The same tests as .ci/run, on the runner's own Docker engine and so on kindest/node.
# The tests that need the lab's hosts or images are left out.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: denoland/setup-deno@v2
      - name: Install what the tests call
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends docker-registry shellcheck
          sudo curl -fsSLo /usr/local/bin/kubectl "https://dl.k8s.io/release/v1.36.8/bin/linux/$(dpkg --print-architecture)/kubectl"
          sudo chmod +x /usr/local/bin/kubectl
          sudo sysctl fs.inotify.max_user_instances=1024
      - run: npm test
      - run: npm run test:e2e -- --exclude 'tests/e2e/{ssh-*,conformance.*,k3d.*,kind.*,rollouts.*,systemd.*,terraform*,vm*}'
