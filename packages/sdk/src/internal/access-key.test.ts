import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readAccessKey } from "./access-key.ts";

const [ID, SECRET] = ["THEKEYID", "a/b+c#d;e=="];
const ENV = `AWS_ACCESS_KEY_ID=${ID}\nAWS_SECRET_ACCESS_KEY=${SECRET}\n`;
const INI = `aws_access_key_id = ${ID}\naws_secret_access_key = ${SECRET}\n`;
const OTHER = "[other]\naws_access_key_id = OTHER\naws_secret_access_key = other\naws_session_token = theirs\n";

function read(content, profile) {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "s3.env"), content);
  return readAccessKey(join(folder, "s3.env"), profile);
}

test.each([
  ["variables", ENV],
  ["Notepad's", `\uFEFF${ENV.replaceAll("\n", "\r\n")}`],
  [
    "PowerShell's",
    Buffer.from(`\uFEFF$Env:AWS_ACCESS_KEY_ID="${ID}"\n$Env:AWS_SECRET_ACCESS_KEY="${SECRET}"`, "utf16le"),
  ],
  [
    "a shell's",
    `# AWS_SESSION_TOKEN=old\nexport AWS_ACCESS_KEY_ID="${ID}" # ours\n export AWS_SECRET_ACCESS_KEY='${SECRET}';`,
  ],
  ["AWS's, with one profile", `[backups]\n${INI}`],
  ["AWS's, with a default", `${OTHER}\n[default]\n${INI}`],
  ["AWS's, with a named profile", `[profile ours]\n${INI}${OTHER}`, "ours"],
])("reads a file of the form: %s", async (_form, content, profile) => {
  expect(await read(content, profile)).toEqual({ AWS_ACCESS_KEY_ID: ID, AWS_SECRET_ACCESS_KEY: SECRET });
});

test.each([
  [`Access key ID,Secret access key\n${ID},${SECRET}\n`, "has no AWS_ACCESS_KEY_ID"],
  [`AWS_ACCESS_KEY_ID=${ID}\nAWS_SECRET_ACCESS_KEY=\n`, "has no AWS_SECRET_ACCESS_KEY"],
  [ENV.replace(ID, `“${ID}”`), "has an AWS_ACCESS_KEY_ID that is not valid: it must be ASCII with no spaces"],
  [`[ours]\n${INI}${OTHER}`, "has 2 profiles, and none is [default]"],
  [OTHER, "has no profile [ours]", "ours"],
])("names the fault of %j, and quotes nothing", async (content, fault, profile) => {
  const { message } = await read(content, profile).catch((error) => error);
  expect(message.replace(/^\S+s3.env /, "")).toBe(fault);
});
