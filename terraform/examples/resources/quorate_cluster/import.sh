terraform import quorate_cluster.prod prod
