import { expect, test } from "vitest";
import { causeIn } from "./components.ts";

test("a kubelet's complaint loses its Go values, and keeps its subject and its cause", () => {
  const container = `&Container{Name:etcd,Env:[]EnvVar{${"EnvVar{Name:A,Value:b,},".repeat(40)}},}`;
  const line = `E1230 06:00:00.000000 1 manager.go:1] "Unhandled Error" err="container ${container} start failed: no such image"`;
  expect(causeIn([line])).toMatch(/^"Unhandled Error" err="container +start failed: no such image"$/);
});
