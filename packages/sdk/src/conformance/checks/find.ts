import { ifUnsupported } from "../../remote/protocol.ts";
import { defineCheck, demand, NotImplemented } from "../check.ts";

export const find = defineCheck({
  id: "find",
  title: "`find` gives the cluster's id to a fleet that has only its name",
  async run(trial, call) {
    const ids = await trial.namesake().find?.(call).catch(ifUnsupported);
    if (!ids) throw new NotImplemented("the driver has no `find`");
    const { id } = trial.request.cluster;
    demand(ids.includes(id), `\`find\` gives ${ids.join(", ") || "nothing"}, and the cluster's id is ${id}`);
  },
});
