import { expect, test } from "vitest";
import { Dialogue } from "./dialogue.ts";

const FINGERPRINT = `SHA256:${"a".repeat(43)}`;

function dialogue(destination = {}) {
  const secrets = new Map(Object.entries({ QUORATE_SSH_PASSPHRASE: "passphrase", QUORATE_SSH_PASSWORD: "password" }));
  const login = { destination: { host: "cp1", ...destination }, config: { knownAs: "cp1" }, caller: { secrets } };
  return new Dialogue(login, { jumpHosts: ["bastion"] });
}

const unknownHost = (name, is = "is") =>
  `The authenticity of host '${name} (10.0.0.1)' can't be established. ED25519 key fingerprint ${is} ${FINGERPRINT}. Are you sure?`;

test.each([
  "(ops@cp1) Verification code: ",
  "(ops@cp1) One-time password (OATH) for `ops': ",
  "(ops@cp1) New password: ",
  "(ops@cp1) Enter passphrase for key '/home/ops/.ssh/id_ed25519': ",
  `(ops@cp1) ${unknownHost("cp1")}`,
  "Enter PIN for 'token': ",
])("gives no secret for the question %j, and quotes it", (question) => {
  expect(() => dialogue().answer(question)).toThrow(JSON.stringify(question.trim()));
});

test.each(["ops@cp1's password: ", "(ops@cp1) Password: ", "(ops@cp1) Password for ops@cp1:"])(
  "answers %j once, since each failure counts towards a lockout",
  (question) => {
    const asking = dialogue();
    expect(asking.answer(question)).toBe("password");
    expect(() => asking.answer(question)).toThrow("ops@cp1 refused the password");
  },
);

test.each(["is", "is:"])("holds all but a jump host to the pinned key, where ssh says %j", (is) => {
  const pinned = (hostKey) => dialogue({ hostKey, hostKeys: "accept-new" });
  expect(pinned(FINGERPRINT).answer(unknownHost("cp1", is))).toBe("yes");
  expect(pinned("SHA256:other").answer(unknownHost("bastion", is))).toBe("yes");
  for (const name of ["cp1", "cp1.example.com"])
    expect(() => pinned("SHA256:other").answer(unknownHost(name, is))).toThrow("has changed");
});

test("takes a jump host's banner for no refusal", async () => {
  const asking = dialogue();
  asking.hear("Permission denied (to strangers)\r\nchannel 0: open failed: connect failed: No route to host\r\n");
  asking.hear("stdio forwarding failed\r\nConnection closed by UNKNOWN port 65535\r\n");
  expect(await asking.fault()).toEqual(new Error("channel 0: open failed: connect failed: No route to host"));
});
