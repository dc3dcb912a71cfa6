import { expect, test } from "vitest";
import { hostEntriesIn } from "./host-name.ts";

const HOSTS = `127.0.0.1\tlocalhost
::1\tlocalhost ip6-localhost ip6-loopback
172.17.0.1\thost.quorate.internal
fd00::1\thost.quorate.internal
192.0.2.1 DB.test db # 192.0.2.2 old.test
172.29.0.11\tnode-1 its-container
`;

test("gives pods the names that a driver has added, and not the machine's own", () => {
  expect(hostEntriesIn(HOSTS, "node-1", false)).toEqual([
    ["172.17.0.1", "host.quorate.internal"],
    ["192.0.2.1", "db.test"],
    ["192.0.2.1", "db"],
  ]);
});

test("takes nothing but the driver's machine from a host's own file", () => {
  expect(hostEntriesIn(HOSTS, "node-1", true)).toEqual([["172.17.0.1", "host.quorate.internal"]]);
});
