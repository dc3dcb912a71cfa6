import { expect, test } from "vitest";
import { newCluster } from "../cluster/cluster.fixture.ts";
import { changesBetween } from "../cluster/diff.ts";
import { MASK, masked, unmasked } from "../cluster/masks.ts";
import { causeOf } from "./cause.ts";

const chartWith = (values) => ({ name: "web", chart: "/web", values });
const specWith = (values) => newCluster({ charts: [chartWith(values)] }).spec;

const valuesWith = (secret, pin) => ({
  replicas: 2,
  image: { tag: "v1" },
  dsn: secret,
  args: [`--login=${secret}`],
  db: { password: pin, host: `postgres://me:${secret}@db` },
  env: [{ name: "ANYTHING", value: secret }],
  tolerations: [{ key: "same-secret", effect: "NoSchedule", value: secret }],
});

test("a spec shows no text of a chart's values that could be a secret, and its masks stand for them", () => {
  const spec = specWith(valuesWith("first-secret", 424_242));
  const shown = masked(spec);
  expect(JSON.stringify(shown)).not.toMatch(/-secret|424242/);
  expect(shown.charts[0].values).toMatchObject({ replicas: 2, image: { tag: "v1" }, env: [{ name: "ANYTHING" }] });
  expect(unmasked(shown, spec)).toEqual(spec);
});

test("a plan names each value that changes, and shows no secret", () => {
  const changes = changesBetween(specWith(valuesWith("first-secret", 424_242)), specWith(valuesWith("a-secret", 77)));
  expect(changes).toContainEqual({ field: "charts", path: "charts[web].values.dsn", from: MASK, to: MASK });
  expect(JSON.stringify(changes)).not.toMatch(/-secret|424242/);
});

test.each([
  ['Invalid value: "open \\"sesame\\""', `Invalid value: "${MASK}"`],
  [`bad data ${btoa('open "sesame"')}`, `bad data ${MASK}`],
  ["cannot parse second line of it", `cannot parse ${MASK}`],
  ["wrong pin abc1", `wrong pin ${MASK}`],
  ["the schema says:\n- at web: too short\n- at db: missing", "the schema says: - at web: too short; - at db: missing"],
  ["cannot pull registry.example.com/app in default", "cannot pull registry.example.com/app in default"],
])("Helm's %j is shown as %j", (said, shown) => {
  const file = "pem: |\n  first line of it\n  second line of it\npassword: abc1\n";
  const values = { login: 'open "sesame"', image: "registry.example.com/app", mode: "default" };
  expect(causeOf(new Error(said), chartWith(values), [file])).toBe(shown);
});
