# What kind needs of the lab's images. The context holds the files that are copied here.
ARG NODE_IMAGE BALANCER_IMAGE

FROM $NODE_IMAGE AS node
COPY kind-network.sh redirect-dns.sh /kind/
# kind applies this file itself, before the other nodes join.
COPY addons.json /kind/manifests/default-storage.yaml
RUN kubeadm version -o short >/kind/version && \
    sed -i 's|^exec /sbin/init|bash /kind/kind-network.sh\n&|' /usr/local/bin/entrypoint
# `kind load` asks containerd for its snapshotter, and refuses version 4 of the answer, which has it where version 3 does.
RUN printf '#!/bin/sh\n/usr/bin/containerd "$@" | sed "s/^version = 4/version = 3/"\n' >/usr/local/bin/containerd && \
    chmod +x /usr/local/bin/containerd

FROM $BALANCER_IMAGE AS balancer
USER 0
COPY --from=node /usr/lib/x86_64-linux-gnu /usr/lib/x86_64-linux-gnu
COPY --from=node /usr/bin/cp /usr/bin/mkdir /usr/bin/kill /usr/bin/
COPY haproxy.cfg /usr/local/etc/haproxy/
ENTRYPOINT ["haproxy", "-W", "-db", "-n", "2000", "-f", "/usr/local/etc/haproxy/haproxy.cfg"]
