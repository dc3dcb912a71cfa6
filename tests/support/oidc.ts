// A real OpenID Connect provider, and a user who logs in there.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer as plainServer } from "node:http";
import { createServer } from "node:https";
import Provider from "oidc-provider";
import { onTestFinished } from "vitest";
import { issue } from "../../packages/core/src/pki/certificate.ts";

const REDIRECT = "https://client.example.test/back";

async function listening(server, host) {
  await once(server.listen(0, host), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server;
}

/** As a browser and then the client would. The provider's pages for development take any name. */
async function logIn(origin, clientId, login) {
  const cookies = new Map();
  async function visit(url, form?) {
    const { pathname, search } = new URL(url, origin);
    const headers = { cookie: [...cookies.values()].join("; "), "x-forwarded-proto": "https" };
    const request = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await fetch(origin + pathname + search, { ...request, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    return response;
  }
  const next = async (url, form?) => (await visit(url, form)).headers.get("location");

  const client = { client_id: clientId, redirect_uri: REDIRECT };
  let url = await next(`/auth?${new URLSearchParams({ ...client, response_type: "code", scope: "openid" })}`);
  for (const prompt of ["login", "consent"]) url = await next(await next(url, { prompt, login, password: "any" }));
  const code = new URL(url).searchParams.get("code");
  return (await (await visit("/token", { ...client, grant_type: "authorization_code", code })).json()).id_token;
}

/** It listens at `host` until the test ends, and knows the clients `kubernetes` and `another`. */
export async function startProvider(host, groups) {
  const terms = { algorithm: "ECDSA-P256", validForMs: 86_400_000 };
  const ca = await issue({ commonName: "provider-ca", usages: ["authority"] }, terms);
  const leaf = await issue({ commonName: "provider", usages: ["server"], sans: [host] }, terms, ca);
  const [secure, plain] = [await listening(createServer(leaf), host), await listening(plainServer(), "127.0.0.1")];
  const issuer = `https://${host}:${secure.address().port}`;
  const provider = new Provider(issuer, {
    clients: ["kubernetes", "another"].map((id) => ({
      client_id: id,
      redirect_uris: [REDIRECT],
      token_endpoint_auth_method: "none",
    })),
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    ttl: Object.fromEntries(["Interaction", "Session", "Grant", "AccessToken", "IdToken"].map((kind) => [kind, 600])),
    pkce: { required: () => false },
    claims: { openid: ["sub", "groups"] },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, groups }) }),
  });
  provider.proxy = true;
  for (const server of [secure, plain]) server.on("request", provider.callback());
  const origin = `http://127.0.0.1:${plain.address().port}`;
  return { issuer, ca: ca.cert, tokenFor: (clientId, login) => logIn(origin, clientId, login) };
}
