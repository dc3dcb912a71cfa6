import { defineDriver, HAPROXY_IMAGE } from "@quorate/sdk";
import { DEFAULT_HOST } from "./environment.ts";
import { DockerFleet } from "./fleet.ts";
import { assertImageMeets, nodeImageFor } from "./images.ts";
import { schemas } from "./settings.ts";

export default defineDriver({
  ...schemas,
  apiVersion: 1,
  complete(settings, kubernetesVersion) {
    const image = settings.image ?? nodeImageFor(kubernetesVersion);
    assertImageMeets(image, kubernetesVersion);
    return { host: DEFAULT_HOST, balancerImage: HAPROXY_IMAGE, ...settings, image };
  },
  open: (fleet) => new DockerFleet(fleet),
});
