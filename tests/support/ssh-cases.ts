// Settings of ssh's, and what comes of each. ssh-comparison.ts makes the files that they name, where @ is their folder.

/** The settings of each sshd, beside those that all have. */
export const SSHDS = {
  usual: "",
  certified: "HostCertificate @/host-cert.pub",
  expired: "HostCertificate @/expired-host-cert.pub",
  quantum: "KexAlgorithms sntrup761x25519-sha512@openssh.com",
  password: "PasswordAuthentication yes",
  interactive: "UsePAM yes\nKbdInteractiveAuthentication yes",
  both: "PasswordAuthentication yes\nAuthenticationMethods publickey,password",
};

export const PASSWORD = "s3cret $(id) 'ssh' \\n é";

interface Case {
  readonly sshd?: keyof typeof SSHDS;
  readonly config?: string;
  /** The IdentityFile, which is otherwise one that the host takes. */
  readonly key?: string;
  readonly env?: Record<string, string>;
  /** Quorate's message, if it and ssh both refuse. */
  readonly refused?: RegExp;
}

const knownHosts = (name: string) => `UserKnownHostsFile @/${name}`;
const byCa = { sshd: "certified", config: knownHosts("ca.hosts") } as const;
const unknown = knownHosts("none.hosts");
const [REVOKED, CHANGED, DENIED] = [/is revoked/, /has changed: it offers SHA256:/, /did not let root in/];
const password = { QUORATE_SSH_PASSWORD: PASSWORD };

export const CASES: Record<string, Case> = {
  "a known host and a key": {},
  "a key that the host does not take": { key: "stranger1", refused: DENIED },
  "a key that others can read": { key: "readable", refused: /bad permissions/ },
  "a key in PKCS#8": { key: "pkcs8" },

  "RevokedHostKeys that lists the host": { config: "RevokedHostKeys @/host.pub", refused: REVOKED },
  "RevokedHostKeys that lists another": { config: "RevokedHostKeys @/stranger1.pub" },
  "RevokedHostKeys that is missing": { config: "RevokedHostKeys @/absent", refused: /revoked keys file .*absent/ },
  "a KRL with the host's key": { config: "RevokedHostKeys @/key.krl", refused: REVOKED },
  "a KRL with its certificate": { ...byCa, config: `${byCa.config}\nRevokedHostKeys @/serial.krl`, refused: REVOKED },
  "@revoked, though it is known too": { config: knownHosts("revoked.hosts"), refused: REVOKED },
  "@revoked for its authority": { ...byCa, config: knownHosts("revoked-ca.hosts"), refused: REVOKED },

  "@cert-authority": byCa,
  "a certificate for another name": { ...byCa, config: `${byCa.config}\nHostKeyAlias other`, refused: /not known/ },
  "an expired host certificate": { ...byCa, sshd: "expired", refused: /not known/ },
  "a KnownHostsCommand that has the key": { config: `${unknown}\nKnownHostsCommand /bin/cat @/known.hosts` },
  "a KnownHostsCommand that revokes it": { config: "KnownHostsCommand /bin/cat @/revoked.hosts", refused: REVOKED },
  "a KnownHostsCommand that fails": { config: "KnownHostsCommand /bin/false", refused: /KnownHostsCommand/ },

  "StrictHostKeyChecking yes": { config: `${unknown}\nStrictHostKeyChecking yes`, refused: /StrictHostKeyChecking/ },
  "StrictHostKeyChecking no": { config: "UserKnownHostsFile /dev/null\nStrictHostKeyChecking no" },
  "accept-new, and a changed key": {
    config: `${knownHosts("changed.hosts")}\nStrictHostKeyChecking accept-new\nCompression yes`,
    refused: CHANGED,
  },

  "a certificate beside the key": { key: "signed" },
  "a CertificateFile": { key: "stranger1", config: "CertificateFile @/elsewhere-cert.pub" },
  "an expired certificate": { key: "lapsed", refused: DENIED },

  "a host with post-quantum key exchange alone": { sshd: "quantum" },
  "KexAlgorithms that the host lacks": { config: "KexAlgorithms diffie-hellman-group1-sha1", refused: /key exchange/ },
  "Ciphers that it lacks": { config: "Ciphers aes128-cbc", refused: /no matching cipher/ },
  "MACs that it lacks": { config: "Ciphers aes128-ctr\nMACs hmac-md5", refused: /no matching MAC/ },
  "HostKeyAlgorithms that it lacks": { config: "HostKeyAlgorithms rsa-sha2-512", refused: /no matching host key/ },
  "PubkeyAcceptedAlgorithms without the key's": { config: "PubkeyAcceptedAlgorithms rsa-sha2-512", refused: DENIED },
  "PubkeyAuthentication no": { config: "PubkeyAuthentication no", refused: DENIED },

  "tokens in IdentityFile": { key: "key-%i-%r-%C" },
  "a variable in IdentityFile": { key: `\${NAME}`, env: { NAME: "key" } },
  "a variable that is not set": { key: `\${NAME}`, refused: /NAME/ },
  "IdentityAgent with a variable": { key: "last.pub", config: "IdentityAgent $AGENT", env: { AGENT: "@/agent" } },
  "and with one in braces": { key: "last.pub", config: `IdentityAgent \${DIR}/agent`, env: { DIR: "@/" } },
  "IdentityAgent none": {
    key: "last.pub",
    config: "IdentityAgent none",
    env: { SSH_AUTH_SOCK: "@/agent" },
    refused: DENIED,
  },
  "the last of an agent's eight keys, by name": { key: "last.pub", env: { SSH_AUTH_SOCK: "@/agent" } },
  "and not by name": { key: "absent", env: { SSH_AUTH_SOCK: "@/agent" }, refused: /Too many authentication failures/ },

  "a password": { sshd: "password", key: "stranger1", env: password },
  "a password that PAM asks for": { sshd: "interactive", key: "absent", env: password },
  "a key and then a password": { sshd: "both", env: password },
  "a wrong password": {
    sshd: "password",
    key: "absent",
    env: { QUORATE_SSH_PASSWORD: "s3cret but wrong" },
    refused: /refused the password/,
  },
  "PasswordAuthentication no": {
    sshd: "password",
    key: "absent",
    config: "PasswordAuthentication no",
    env: password,
    refused: DENIED,
  },

  "a jump host that is revoked": { config: "ProxyJump jump\nHost jump\nRevokedHostKeys @/key.krl", refused: REVOKED },
  "a jump host with a certificate": {
    config: `ProxyJump jump\nHost jump\nHostKeyAlgorithms ssh-ed25519-cert*\n${byCa.config}`,
  },
  "a shared connection of the user's": {
    config: "ControlMaster auto\nControlPath @/shared\nControlPersist 1\nRequestTTY no\nLogLevel QUIET",
  },
};
