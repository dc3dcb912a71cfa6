# Tests an application on three servers. See docs/use/automation.md. This workflow has never run.
name: cluster-test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - name: Install Quorate and kubectl
        working-directory: ${{ runner.temp }}
        env:
          # A repository variable: git+URL#COMMIT
          SOURCE: ${{ vars.QUORATE_SOURCE }}
        run: |
          package=$(npm pack --silent "${SOURCE:?set the repository variable QUORATE_SOURCE}")
          npm install --global "./$package"
          sudo curl -fsSLo /usr/local/bin/kubectl "https://dl.k8s.io/release/v1.36.8/bin/linux/$(dpkg --print-architecture)/kubectl"
          sudo chmod +x /usr/local/bin/kubectl
          sudo sysctl fs.inotify.max_user_instances=1024
          echo "QUORATE_HOME=$RUNNER_TEMP/quorate" >>"$GITHUB_ENV"
          echo "KUBECONFIG=$RUNNER_TEMP/kubeconfig" >>"$GITHUB_ENV"
      - id: create
        run: quorate create ci --servers 3 --timeout 10m
      - run: docker build --tag app:ci .
      - run: quorate image load ci app:ci
      - name: Test
        run: |
          kubectl create deployment app --image app:ci --replicas 3
          kubectl rollout status deployment/app --timeout 2m
      - name: Collect the evidence
        if: failure() && steps.create.outcome != 'skipped'
        run: |
          quorate status ci || true
          quorate support-bundle ci --output support.tar.gz
      # Upload support.tar.gz here, with `if: failure()`. It is lost with the runner otherwise.
      - name: Delete the cluster
        if: always() && steps.create.outcome != 'skipped'
        run: quorate delete ci --yes
