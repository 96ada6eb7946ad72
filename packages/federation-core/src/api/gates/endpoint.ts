import * as z from "zod";
import { celRules, dnsLabel, dnsSubdomain } from "../schema.js";

const needsUrl = "needs a url, or a secretRef whose Secret has one";
const plainUrl =
  "must be an http:// or https:// URL with no user name or password, which belong in the Secret";
const plainUrlPattern = /^https?:\/\/([A-Za-z0-9_.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?([/?][^#\s]*)?$/;

export const endpoint = z
  .object({
    name: dnsLabel.describe("Apps refer to the endpoint by this name."),
    url: z
      .string()
      .max(2048)
      .regex(plainUrlPattern, plainUrl)
      .refine((text) => URL.canParse(text), plainUrl)
      .optional()
      .describe(
        "This is the endpoint's HTTP or HTTPS address. Teams may be able to read it, so an address that is a secret belongs in the Secret's key `url`, which then replaces this field.",
      ),
    caBundle: z.string().optional().meta({
      format: "byte",
      description:
        "The endpoint's certificate must be signed by one of these authorities, in PEM and then base64. The default is the system's authorities.",
    }),
    secretRef: z
      .object({ name: dnsSubdomain.describe("This is the Secret's name.") })
      .optional()
      .describe(
        "This Secret in the system namespace can have the keys `url`, `token`, `username`, `password`, `signingKey` and `ca.crt`.",
      ),
    namespaces: z
      .array(dnsLabel)
      .optional()
      .describe(
        "Only apps in these namespaces may use the endpoint. Without this field, every app may use an endpoint that has no Secret, and no app may use one that has.",
      ),
  })
  .refine(({ url, secretRef }) => url ?? secretRef, needsUrl)
  .meta(celRules({ [needsUrl]: "has(self.url) || has(self.secretRef)" }));

export type Endpoint = z.infer<typeof endpoint>;

/**
 * Why an app in the namespace can't use the endpoint, if it can't. A namespace with no team is no exception, since
 * roles alone can give it to a team, and an entry can go missing.
 */
export function endpointRefusal(
  endpoints: readonly Endpoint[] | undefined,
  name: string,
  namespace: string,
): string | undefined {
  const found = endpoints?.find((each) => each.name === name);
  if (!found) return `The KubeFedConfig has no endpoint "${name}"`;
  const isAllowed = found.namespaces?.includes(namespace) ?? !found.secretRef;
  return isAllowed ? undefined : `The endpoint "${name}" does not list the namespace "${namespace}"`;
}

/** Whether any server could take the path, which may end in a query, for one that is not below the endpoint's URL. */
export function leavesEndpoint(pathAndQuery: string): boolean {
  if (/^([a-z][a-z0-9+.-]*:)?\/\/|[\p{Cc}#]/iu.test(pathAndQuery)) return true;
  // Some servers decode more than once, take a backslash for a slash, or drop what follows a semicolon.
  const [path = ""] = pathAndQuery.split("?");
  const decoded = path.replace(/%(?:25)*([0-7][0-9a-f])/gi, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
  return /(^|[/\\])\.\.\s*($|[/\\;?#\p{Cc}])/u.test(decoded);
}
