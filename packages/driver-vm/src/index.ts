import { defineDriver, refusal } from "@quorate/sdk";
import { schemas } from "./settings.ts";

export default defineDriver({
  ...schemas,
  apiVersion: 1,
  open() {
    throw refusal("not-supported", "The vm driver cannot make machines yet");
  },
});
