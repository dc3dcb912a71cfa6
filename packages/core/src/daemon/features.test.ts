import { METHODS } from "@quorate/sdk/internal";
import { Container } from "inversify";
import { expect, test } from "vitest";
import { STEPS } from "../plan/steps.ts";
import { ACTIONS, features, OPERATION, SERVICES } from "./features.ts";

const container = new Container();
container.bind(SERVICES).toConstantValue({});
container.load(features);

test("each type of step has exactly one action", () => {
  expect(container.getAll(ACTIONS).flatMap(Object.keys).sort()).toEqual(Object.keys(STEPS).sort());
});

test("each operation has one subject that starts it, and each plan in the protocol has its operation", () => {
  const kinds = container.getAll(OPERATION).map(({ kind }) => kind);
  const planned = METHODS.flatMap((method) => method.match(/^(?!cluster)(\w+)\.plan$/)?.[1] ?? []);
  expect(METHODS).toEqual(expect.arrayContaining(kinds.map((kind) => `cluster.${kind}`)));
  expect(kinds).toEqual(expect.arrayContaining(planned));
  expect(kinds).toEqual([...new Set(kinds)]);
});
