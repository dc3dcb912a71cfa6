import { expect, test } from "vitest";
import { COMMAND_IDS } from "../commands.ts";
import { unknownCommand } from "../unknown.ts";
import { expandAliases } from "./aliases.ts";

test.each([
  ["create cluster --name a --wait 5m", "create --name a --wait"],
  ["cluster create --wait a", "create --wait a"],
  ["cluster create a --wait=false", "create a --detach"],
  ["create a --wait=1m30s", "create a --wait"],
  ["cluster delete a", "delete cluster a"],
  ["get clusters", "list"],
  ["list cluster --json", "list --json"],
  ["help cluster create", "create --help"],
  ["exec a b -- c --wait 5m", "exec a b -- c --wait 5m"],
])("%s is %s", (theirs, ours) => {
  expect(expandAliases(theirs.split(" ")).join(" ")).toBe(ours);
});

test.each([
  ["craete demo", "`quorate create`"],
  ["snapshot sav demo", "`quorate snapshot save`"],
  ["renew demo", "`quorate certs renew`"],
  ["load docker-image app", "`quorate image load NAME IMAGE`"],
  ["frobnicate", "`quorate --help`"],
])("%s gets the hint %s", (typed, hint) => {
  expect(unknownCommand(typed.split(" "), COMMAND_IDS).hint).toContain(hint);
});
