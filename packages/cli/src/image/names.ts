/** An image's full name, as containerd lists it, and the digest that identifies its content. */
export interface Image {
  readonly name: string;
  /** The digest of its configuration, or of its manifest. */
  readonly id: string;
}

/** `app` is `docker.io/library/app:latest`. */
export function fullName(name: string): string {
  const [first = "", ...rest] = name.split("/");
  const hasHost = rest.length > 0 && (/[.:]/.test(first) || first === "localhost");
  const [host, path] = hasHost ? [first, rest.join("/")] : ["docker.io", name];
  const library = host === "docker.io" && !path.includes("/") ? "library/" : "";
  return `${host}/${library}${path}${/[:@]/.test(path) ? "" : ":latest"}`;
}
