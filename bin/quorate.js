#!/usr/bin/env node
// Node 22.8 and later keep the compiled bundle between runs, which shortens every command.
require("node:module").enableCompileCache?.();
require("../dist/cli.cjs").main();
