import type { Grant } from "@quorate/sdk/internal";
import { fittedTable } from "./table.ts";
import { printable, toTheSecond } from "./terminal.ts";

export const describeGrants = (grants: readonly Grant[]): string =>
  printable(
    fittedTable([
      ["USER", "ROLE", "EXPIRES", "GRANTED BY", "IN THE AUDIT LOG"],
      ...grants.map(({ user, role, expiresAt, grantedBy, kubernetesUser }) => [
        user,
        role,
        toTheSecond(expiresAt),
        grantedBy ?? "-",
        kubernetesUser,
      ]),
    ]),
  );
