image: docker.io/library/busybox:stable
host: localhost
# The Secret with the host's certificate. Until it exists, the ingress controller shows one of its own.
tlsSecret: shop-tls
