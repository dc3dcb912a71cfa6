import { joinHostPort } from "./cidr.ts";

/** From docker-library/repo-info, repos/haproxy/remote/3.0-alpine.md: HAProxy 3.0.31, for every architecture. */
export const HAPROXY_IMAGE =
  "haproxy:3.0-alpine@sha256:888a8fa957da809912c9ec4411fd8a85b7a960872a4407375d233fe9151916ba";

export interface Balancing {
  readonly bind: string;
  readonly mostConnections: number;
  readonly targets: readonly { readonly name: string; readonly address: string }[];
  readonly port: number;
  readonly healthPath: string;
  /** The file that holds `ExposeRequest.healthCertificate`, as HAProxy sees it. */
  readonly certificateFile?: string;
  /** What to multiply the health checks' intervals and timeouts by. */
  readonly patience?: number;
}

/**
 * A server that fails its checks has its connections cut, or a kubelet hangs on a dead one for most of a minute.
 * A server that answers 401 passes, so that a certificate that is missing or has expired cannot end the endpoint.
 * After a reload, the old worker runs no health checks, so `hard-stop-after` limits how long it holds connections.
 */
export const haproxyConfig = ({
  bind,
  mostConnections,
  port,
  healthPath,
  certificateFile,
  targets,
  patience = 1,
}: Balancing): string => `global
  maxconn ${mostConnections}
  hard-stop-after 10s
defaults
  mode tcp
  timeout connect ${500 * patience}ms
  timeout check ${2 * patience}s
  timeout client 4h
  timeout server 4h
  retries 3
  option redispatch 1
listen api
  bind ${bind}
  balance leastconn
  option httpchk GET ${healthPath}
  http-check expect status 200-399,401
  default-server check check-ssl verify none${certificateFile ? ` crt ${certificateFile}` : ""} inter ${500 * patience}ms fastinter ${250 * patience}ms rise 2 fall 2 on-marked-down shutdown-sessions
${targets.map(({ name, address }) => `  server ${name} ${joinHostPort(address, port)}\n`).join("")}`;
