import { expect, test } from "vitest";
import { agentText } from "./launchd.ts";

test("a home's path stays text in the agent", () => {
  expect(agentText("label", "/a & b/</string>$HOME")).toContain(
    "<string>/bin/sh</string><string>/a &#38; b/&#60;/string&#62;$HOME/service.sh</string>",
  );
});
