import { catching } from "@fedkit/federation-core/api";
import { unknown, type Finding, type Question } from "@fedkit/federation-core/checks";
import type { Cluster } from "../../fleet/member-list.js";
import { EndpointError } from "../endpoints/access.js";
import type { Endpoints } from "../endpoints/endpoints.js";
import type { Assignment } from "./measurer.js";

/** Measures a kind of check that puts one question to an endpoint. */
export function asking<Check>(
  endpoints: Endpoints,
  questionFor: (check: Check, cluster: Cluster) => Question,
) {
  return async ({ check, cluster, app, signal }: Assignment<Check>): Promise<Finding> => {
    const { read, query, ...call } = questionFor(check, cluster);
    const finding = await endpoints
      .request({ namespace: app.metadata.namespace ?? "", signal, ...call })
      .then(
        read,
        catching(EndpointError, ({ message }) => unknown(message)),
      );
    return { query, ...finding };
  };
}
