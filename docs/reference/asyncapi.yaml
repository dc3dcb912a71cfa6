asyncapi: 3.0.0
info:
  title: Quorate
  version: "1"
  description: The daemon's side of its NATS bus. Generated from the schemas.
defaultContentType: application/json
servers:
  daemon:
    host: 127.0.0.1:{port}
    protocol: nats
    variables:
      port:
        description: As in the NATS_URL of `quorate daemon env`.
    security:
      - type: userPassword
channels:
  cluster.list:
    address: quorate.v1.cluster.list
    messages:
      request:
        payload:
          type: object
          properties:
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  cluster.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            clusters:
              type: array
              items:
                $ref: "#/components/schemas/Cluster"
            unreadable:
              type: array
              items:
                $ref: "#/components/schemas/Problem"
          required:
            - clusters
            - unreadable
      error:
        $ref: "#/components/messages/Failure"
  cluster.create:
    address: quorate.v1.cluster.create
    messages:
      request:
        payload:
          type: object
          properties:
            spec:
              description: A cluster file as JSON, with absolute paths and no variables.
            whole:
              description: A key that the spec omits goes back to its default, and is not kept.
              type: boolean
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
                pattern: ^[^\n\0]*$
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            snapshot:
              description: False skips the snapshot before a server is removed.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - spec
          additionalProperties: false
  cluster.create.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  cluster.apply:
    address: quorate.v1.cluster.apply
    messages:
      request:
        payload:
          type: object
          properties:
            spec:
              description: A cluster file as JSON, with absolute paths and no variables.
            whole:
              description: A key that the spec omits goes back to its default, and is not kept.
              type: boolean
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
                pattern: ^[^\n\0]*$
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            snapshot:
              description: False skips the snapshot before a server is removed.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - spec
          additionalProperties: false
  cluster.apply.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  cluster.plan:
    address: quorate.v1.cluster.plan
    messages:
      request:
        payload:
          type: object
          properties:
            spec:
              description: A cluster file as JSON, with absolute paths and no variables.
            whole:
              description: A key that the spec omits goes back to its default, and is not kept.
              type: boolean
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
                pattern: ^[^\n\0]*$
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            snapshot:
              description: False skips the snapshot before a server is removed.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - spec
          additionalProperties: false
  cluster.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  scale.plan:
    address: quorate.v1.scale.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            servers:
              type:
                - number
                - string
            agents:
              type:
                - number
                - string
            allowEven:
              type: boolean
            snapshot:
              description: False skips the snapshot before a server is removed.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  scale.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.scale:
    address: quorate.v1.cluster.scale
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            servers:
              type:
                - number
                - string
            agents:
              type:
                - number
                - string
            allowEven:
              type: boolean
            snapshot:
              description: False skips the snapshot before a server is removed.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.scale.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  upgrade.plan:
    address: quorate.v1.upgrade.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            version:
              type: string
              description: Such as `v1.36.8`.
            bundle:
              description: One or more absolute paths on the daemon's machine, each of a bundle or a folder of bundles.
              anyOf:
                - type: string
                - type: array
                  items:
                    type: string
            maxUnavailable:
              type:
                - number
                - string
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - version
          additionalProperties: false
  upgrade.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.upgrade:
    address: quorate.v1.cluster.upgrade
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            version:
              type: string
              description: Such as `v1.36.8`.
            bundle:
              description: One or more absolute paths on the daemon's machine, each of a bundle or a folder of bundles.
              anyOf:
                - type: string
                - type: array
                  items:
                    type: string
            maxUnavailable:
              type:
                - number
                - string
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - version
          additionalProperties: false
  cluster.upgrade.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  adopt.plan:
    address: quorate.v1.adopt.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            spec:
              description: A cluster file as JSON, with absolute paths and no variables.
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            id:
              description: The id of a cluster that Quorate made, where its driver cannot find that.
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - spec
          additionalProperties: false
  adopt.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.adopt:
    address: quorate.v1.cluster.adopt
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            spec:
              description: A cluster file as JSON, with absolute paths and no variables.
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            id:
              description: The id of a cluster that Quorate made, where its driver cannot find that.
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - spec
          additionalProperties: false
  cluster.adopt.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  cluster.delete:
    address: quorate.v1.cluster.delete
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            wipe:
              description: Needed for a cluster that was built by hand.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.delete.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              anyOf:
                - $ref: "#/components/schemas/Operation"
                - type: "null"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  cluster.forget:
    address: quorate.v1.cluster.forget
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.forget.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            forgotten:
              type: boolean
            stillClaimed:
              type: array
              items:
                type: string
          required:
            - forgotten
            - stillClaimed
      error:
        $ref: "#/components/messages/Failure"
  cluster.unlock:
    address: quorate.v1.cluster.unlock
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
                pattern: ^[^\n\0]*$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - secrets
          additionalProperties: false
  cluster.unlock.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties: {}
      error:
        $ref: "#/components/messages/Failure"
  cluster.status:
    address: quorate.v1.cluster.status
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.status.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            name:
              type: string
            id:
              type: string
            driver:
              type: string
            kubernetesVersion:
              type:
                - string
                - "null"
            endOfLife:
              description: The last day on which its minor of Kubernetes gets fixes. Left out if Quorate does not know it.
              type: object
              properties:
                date:
                  type: string
                passed:
                  type: boolean
              required:
                - date
                - passed
            servers:
              type: number
            agents:
              type: number
            createdAt:
              type: string
            phase:
              type: string
              examples:
                - Creating
                - Updating
                - Deleting
                - Ready
                - AwaitingNetwork
                - Degraded
                - Unavailable
                - Stopped
                - Failed
                - NeedsCredentials
                - Unknown
              description: As of `observedAt`, unless an operation is running.
            observedAt:
              type:
                - string
                - "null"
            endpoint:
              description: The API's URL from the daemon's machine.
              type:
                - string
                - "null"
            operation:
              description: The running operation, or else the last.
              allOf:
                - $ref: "#/components/schemas/Operation"
            faultTolerance:
              description: How many more servers can fail before etcd loses quorum. Null when etcd cannot be asked.
              type:
                - number
                - "null"
            quorum:
              description: Whether etcd has a leader. Null when too few servers can be asked.
              type:
                - boolean
                - "null"
            leader:
              description: The server that leads etcd, or an external etcd's endpoint.
              type:
                - string
                - "null"
            alarms:
              type: array
              items:
                type: string
              description: etcd's alarms, such as `NOSPACE`.
            database:
              anyOf:
                - type: object
                  properties:
                    bytes:
                      type: number
                    quotaBytes:
                      type: number
                  required:
                    - bytes
                    - quotaBytes
                - type: "null"
              description: The largest of the servers' etcd databases, and the size at which etcd stops taking writes.
            certificates:
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                  expiresAt:
                    type: string
                required:
                  - name
                  - expiresAt
              description: The CAs, the admin credential, and what each etcd and API server serves. Soonest first.
            nodes:
              type: array
              items:
                $ref: "#/components/schemas/Node"
            addons:
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                  enabled:
                    type: boolean
                  ready:
                    description: Null when it is off, or the API cannot be asked.
                    type:
                      - boolean
                      - "null"
                  problem:
                    type:
                      - string
                      - "null"
                required:
                  - name
                  - enabled
                  - ready
                  - problem
              description: Every built-in add-on.
            backups:
              description: The newest snapshot that the daemon has, and whether each bucket or folder has a copy of them all.
              type: object
              properties:
                lastSnapshotAt:
                  type:
                    - string
                    - "null"
                destinations:
                  type: array
                  items:
                    type: object
                    properties:
                      location:
                        type: string
                      state:
                        type: string
                        examples:
                          - copied
                          - copying
                          - failing
                    required:
                      - location
                      - state
              required:
                - lastSnapshotAt
                - destinations
            externalEtcd:
              description: The members of an etcd that is not on the servers.
              type: array
              items:
                type: object
                properties:
                  endpoint:
                    type: string
                  healthy:
                    type: boolean
                  leader:
                    type: boolean
                required:
                  - endpoint
                  - healthy
                  - leader
            paused:
              description: Why the daemon cannot probe the cluster, if it lacks a secret.
              allOf:
                - $ref: "#/components/schemas/Problem"
            problems:
              type: array
              items:
                type: string
              description: Why the cluster is not Ready.
            notes:
              type: array
              items:
                type: string
              description: What is worth knowing and does not affect the phase, such as a Node that Quorate did not make.
            advice:
              description: The command that would bring the cluster back, in a sentence.
              type:
                - string
                - "null"
          required:
            - name
            - id
            - driver
            - kubernetesVersion
            - servers
            - agents
            - createdAt
            - phase
            - observedAt
            - endpoint
            - operation
            - faultTolerance
            - quorum
            - leader
            - alarms
            - database
            - certificates
            - nodes
            - addons
            - problems
            - notes
            - advice
      error:
        $ref: "#/components/messages/Failure"
  cluster.spec:
    address: quorate.v1.cluster.spec
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            short:
              description: Leaves out each key that has the value which a new cluster would get.
              type: boolean
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.spec.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            spec:
              type: object
              properties: {}
              additionalProperties: {}
          required:
            - spec
      error:
        $ref: "#/components/messages/Failure"
  cluster.kubeconfig:
    address: quorate.v1.cluster.kubeconfig
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            credential:
              type: object
              properties:
                user:
                  type: string
                  pattern: ^[^\p{Cc}]{1,64}$
                groups:
                  maxItems: 32
                  type: array
                  items:
                    type: string
                    pattern: ^[^\p{Cc}]{1,64}$
                ttlMs:
                  type: integer
                  minimum: 1000
                  maximum: 9007199254740991
                  description: How long it is valid. Kubernetes cannot revoke it.
              required:
                - user
                - ttlMs
              additionalProperties: false
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.kubeconfig.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            context:
              type: string
            kubeconfig:
              type: string
            expiresAt:
              type: string
          required:
            - context
            - kubeconfig
            - expiresAt
      error:
        $ref: "#/components/messages/Failure"
  access.grant:
    address: quorate.v1.access.grant
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            user:
              type: string
              pattern: ^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,54}$
            role:
              type: string
              enum:
                - view
                - edit
                - admin
            ttlMs:
              description: The default is 30 days, or the certificates' validity if less.
              type: integer
              minimum: 1000
              maximum: 9007199254740991
            server:
              description: The API's URL from that person's machine, such as a tunnel's.
              type: string
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - user
            - role
          additionalProperties: false
  access.grant.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            grant:
              type: object
              properties:
                id:
                  type: string
                user:
                  type: string
                role:
                  type: string
                  examples:
                    - view
                    - edit
                    - admin
                kubernetesUser:
                  type: string
                  description: "The name that Kubernetes and its audit log know: the user, `#` and the id."
                grantedBy:
                  type:
                    - string
                    - "null"
                grantedAt:
                  type: string
                expiresAt:
                  type: string
              required:
                - id
                - user
                - role
                - kubernetesUser
                - grantedBy
                - grantedAt
                - expiresAt
            replaced:
              type: array
              items:
                type: object
                properties:
                  id:
                    type: string
                  user:
                    type: string
                  role:
                    type: string
                    examples:
                      - view
                      - edit
                      - admin
                  kubernetesUser:
                    type: string
                    description: "The name that Kubernetes and its audit log know: the user, `#` and the id."
                  grantedBy:
                    type:
                      - string
                      - "null"
                  grantedAt:
                    type: string
                  expiresAt:
                    type: string
                required:
                  - id
                  - user
                  - role
                  - kubernetesUser
                  - grantedBy
                  - grantedAt
                  - expiresAt
            server:
              type: string
            context:
              type: string
            kubeconfig:
              type: string
            notes:
              type: array
              items:
                type: string
              description: What limits the address in `server`.
          required:
            - grant
            - replaced
            - server
            - context
            - kubeconfig
            - notes
      error:
        $ref: "#/components/messages/Failure"
  access.list:
    address: quorate.v1.access.list
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  access.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            grants:
              type: array
              items:
                type: object
                properties:
                  id:
                    type: string
                  user:
                    type: string
                  role:
                    type: string
                    examples:
                      - view
                      - edit
                      - admin
                  kubernetesUser:
                    type: string
                    description: "The name that Kubernetes and its audit log know: the user, `#` and the id."
                  grantedBy:
                    type:
                      - string
                      - "null"
                  grantedAt:
                    type: string
                  expiresAt:
                    type: string
                required:
                  - id
                  - user
                  - role
                  - kubernetesUser
                  - grantedBy
                  - grantedAt
                  - expiresAt
          required:
            - grants
      error:
        $ref: "#/components/messages/Failure"
  access.revoke:
    address: quorate.v1.access.revoke
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            user:
              type: string
              pattern: ^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,54}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - user
          additionalProperties: false
  access.revoke.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            revoked:
              type: array
              items:
                type: object
                properties:
                  id:
                    type: string
                  user:
                    type: string
                  role:
                    type: string
                    examples:
                      - view
                      - edit
                      - admin
                  kubernetesUser:
                    type: string
                    description: "The name that Kubernetes and its audit log know: the user, `#` and the id."
                  grantedBy:
                    type:
                      - string
                      - "null"
                  grantedAt:
                    type: string
                  expiresAt:
                    type: string
                required:
                  - id
                  - user
                  - role
                  - kubernetesUser
                  - grantedBy
                  - grantedAt
                  - expiresAt
          required:
            - revoked
      error:
        $ref: "#/components/messages/Failure"
  history.list:
    address: quorate.v1.history.list
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              description: Only this cluster's entries.
              type:
                - string
                - number
            user:
              description: Only this user's.
              type: string
            since:
              type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|([+-](?:[01]\d|2[0-3]):[0-5]\d)))$
            limit:
              description: Only the newest. The default is 1000.
              type: integer
              minimum: 1
              maximum: 100000
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  history.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            entries:
              type: array
              items:
                type: object
                properties:
                  id:
                    type: string
                    description: If the request started an operation, that has the same id.
                  time:
                    type: string
                  user:
                    description: Whom NATS authenticated, or `daemon` for what the daemon did by itself. Null if NATS did not say.
                    type:
                      - string
                      - "null"
                  action:
                    type: string
                    description: The request, such as `cluster.apply`.
                  cluster:
                    type: string
                  details:
                    description: Those fields of the request that hold no secret.
                    type: object
                    propertyNames:
                      type: string
                    additionalProperties: {}
                  keys:
                    description: The keys of the spec that changed, without their values.
                    type: array
                    items:
                      type: string
                  outcome:
                    type: string
                    examples:
                      - running
                      - succeeded
                      - failed
                      - refused
                      - cancelled
                      - repeated
                      - unknown
                    description: "`unknown` until the request ends, and for good if the daemon stopped first. `repeated` for a retry."
                  error:
                    description: The error's code.
                    type: string
                  exitCode:
                    type: number
                required:
                  - id
                  - time
                  - user
                  - action
                  - outcome
            earlier:
              type: number
              description: How many more entries `limit` has left out.
            damaged:
              type: number
              description: How many lines of the daemon's file cannot be read.
          required:
            - entries
            - earlier
            - damaged
      error:
        $ref: "#/components/messages/Failure"
  stop.plan:
    address: quorate.v1.stop.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  stop.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.stop:
    address: quorate.v1.cluster.stop
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.stop.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  cluster.start:
    address: quorate.v1.cluster.start
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.start.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  restart.plan:
    address: quorate.v1.restart.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  restart.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.restart:
    address: quorate.v1.cluster.restart
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.restart.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  drill.plan:
    address: quorate.v1.drill.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  drill.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.drill:
    address: quorate.v1.cluster.drill
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.drill.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  repair.plan:
    address: quorate.v1.repair.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            only:
              description: Replace only these nodes, even if others are unhealthy.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            replace:
              description: Replace these nodes, even if they are healthy.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            removeMembers:
              description: Remove these etcd members, which Quorate did not add.
              maxItems: 100
              type: array
              items:
                type: string
                pattern: ^[\da-f]{1,16}$
            snapshot:
              description: False skips the snapshot before a server is removed.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  repair.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.repair:
    address: quorate.v1.cluster.repair
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            only:
              description: Replace only these nodes, even if others are unhealthy.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            replace:
              description: Replace these nodes, even if they are healthy.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            removeMembers:
              description: Remove these etcd members, which Quorate did not add.
              maxItems: 100
              type: array
              items:
                type: string
                pattern: ^[\da-f]{1,16}$
            snapshot:
              description: False skips the snapshot before a server is removed.
              type: boolean
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.repair.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  recover.plan:
    address: quorate.v1.recover.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            lost:
              description: Machines that are off, and stay off.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            spec:
              description: A cluster file as JSON, which names new hosts for the lost ones.
            snapshot:
              description: An id. The default is the freshest surviving member, or the last snapshot.
              type: string
              maxLength: 300
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  recover.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.recover:
    address: quorate.v1.cluster.recover
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            lost:
              description: Machines that are off, and stay off.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            spec:
              description: A cluster file as JSON, which names new hosts for the lost ones.
            snapshot:
              description: An id. The default is the freshest surviving member, or the last snapshot.
              type: string
              maxLength: 300
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.recover.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  restore.plan:
    address: quorate.v1.restore.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            lost:
              description: Machines that are off, and stay off.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            snapshot:
              type: string
              maxLength: 300
              description: An id, from `snapshot.list` or an upload.
            spec:
              description: A cluster file as JSON, which names new hosts for the lost ones.
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - snapshot
          additionalProperties: false
  restore.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.restore:
    address: quorate.v1.cluster.restore
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            lost:
              description: Machines that are off, and stay off.
              maxItems: 1000
              type: array
              items:
                type: string
                maxLength: 300
            snapshot:
              type: string
              maxLength: 300
              description: An id, from `snapshot.list` or an upload.
            spec:
              description: A cluster file as JSON, which names new hosts for the lost ones.
            defaults:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - snapshot
          additionalProperties: false
  cluster.restore.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  addons.plan:
    address: quorate.v1.addons.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            enable:
              maxItems: 100
              type: array
              items:
                type: string
                enum:
                  - networkPolicy
                  - storage
                  - loadBalancer
                  - ingress
                  - metrics
                  - controlPlaneMetrics
            disable:
              maxItems: 100
              type: array
              items:
                type: string
                enum:
                  - networkPolicy
                  - storage
                  - loadBalancer
                  - ingress
                  - metrics
                  - controlPlaneMetrics
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  addons.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.addons:
    address: quorate.v1.cluster.addons
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            enable:
              maxItems: 100
              type: array
              items:
                type: string
                enum:
                  - networkPolicy
                  - storage
                  - loadBalancer
                  - ingress
                  - metrics
                  - controlPlaneMetrics
            disable:
              maxItems: 100
              type: array
              items:
                type: string
                enum:
                  - networkPolicy
                  - storage
                  - loadBalancer
                  - ingress
                  - metrics
                  - controlPlaneMetrics
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.addons.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  certs.check:
    address: quorate.v1.certs.check
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  certs.check.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            certificates:
              type: array
              items:
                type: object
                properties:
                  node:
                    description: Null for one that the daemon holds.
                    type:
                      - string
                      - "null"
                  name:
                    type: string
                    description: Its path on the node.
                  subject:
                    type: string
                  issuer:
                    type: string
                  authority:
                    type: boolean
                  expiresAt:
                    type: string
                required:
                  - node
                  - name
                  - subject
                  - issuer
                  - authority
                  - expiresAt
            unread:
              type: array
              items:
                type: object
                properties:
                  node:
                    type: string
                  why:
                    type: string
                required:
                  - node
                  - why
          required:
            - certificates
            - unread
      error:
        $ref: "#/components/messages/Failure"
  renew.plan:
    address: quorate.v1.renew.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  renew.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.renew:
    address: quorate.v1.cluster.renew
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.renew.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  rotate.plan:
    address: quorate.v1.rotate.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            until:
              description: Stop after this stage. Send the request again to continue.
              type: string
              enum:
                - trust
                - reissue
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  rotate.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.rotate:
    address: quorate.v1.cluster.rotate
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            until:
              description: Stop after this stage. Send the request again to continue.
              type: string
              enum:
                - trust
                - reissue
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.rotate.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  rekey.plan:
    address: quorate.v1.rekey.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  rekey.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.rekey:
    address: quorate.v1.cluster.rekey
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.rekey.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  secure.plan:
    address: quorate.v1.secure.plan
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  secure.plan.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            cluster:
              type: string
            clusterId:
              type: string
            findings:
              type: array
              items:
                type: string
            changes:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: string
                    description: Such as `api.sans` or `agents[db].labels.zone`.
                  from:
                    description: Absent for an addition. A secret is masked, and a file's content is a digest.
                  to:
                    description: Absent for a removal.
                required:
                  - path
              description: Each key of the spec that would change.
            losses:
              type: array
              items:
                type: string
              description: What would be lost or interrupted, and so needs `confirm`.
            loss:
              description: The same, as one text.
              type:
                - string
                - "null"
            removes:
              type: array
              items:
                type: string
            lostVolumes:
              type: array
              items:
                type: string
            steps:
              type: array
              items:
                $ref: "#/components/schemas/Step"
            partial:
              type: boolean
            digest:
              type: string
              description: A digest of the changes and the losses. Send it with `confirm`.
          required:
            - cluster
            - clusterId
            - findings
            - changes
            - losses
            - loss
            - removes
            - lostVolumes
            - steps
            - partial
            - digest
      error:
        $ref: "#/components/messages/Failure"
  cluster.secure:
    address: quorate.v1.cluster.secure
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            confirm:
              description: The cluster's id, for a request that destroys something.
              type: string
            digest:
              description: The `digest` of the confirmed plan. The request is refused if the plan has changed.
              type: string
              pattern: ^[\w-]{1,64}$
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  cluster.secure.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  snapshot.save:
    address: quorate.v1.snapshot.save
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            recipients:
              description: age public keys, in addition to those in the spec.
              maxItems: 20
              type: array
              items:
                type: string
                pattern: ^age1[02-9ac-hj-np-z]{58}$
            secrets:
              description: A passphrase to encrypt it with. The daemon does not keep it.
              type: object
              properties:
                QUORATE_SNAPSHOT_PASSPHRASE:
                  type: string
                  pattern: ^[^\n\0]+$
              required:
                - QUORATE_SNAPSHOT_PASSPHRASE
              additionalProperties: false
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  snapshot.save.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            snapshot:
              type: object
              properties:
                id:
                  type: string
                cluster:
                  type: string
                clusterId:
                  type: string
                takenAt:
                  type: string
                reason:
                  type: string
                  examples:
                    - request
                    - schedule
                    - removal
                    - upgrade
                    - restore
                revision:
                  type: number
                  description: It holds every write up to this revision of etcd's.
                path:
                  type: string
                  description: On the daemon's machine, or an `s3://` URL.
                bytes:
                  type: number
                encryption:
                  type: array
                  items:
                    type: string
                  description: "What decrypts it: `recipients` or `passphrase`. Empty if unencrypted."
                uploaded:
                  type: boolean
              required:
                - id
                - cluster
                - clusterId
                - takenAt
                - reason
                - revision
                - path
                - bytes
                - encryption
                - uploaded
          required:
            - snapshot
      error:
        $ref: "#/components/messages/Failure"
  snapshot.stream:
    address: quorate.v1.snapshot.stream
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            recipients:
              description: age public keys, in addition to those in the spec.
              maxItems: 20
              type: array
              items:
                type: string
                pattern: ^age1[02-9ac-hj-np-z]{58}$
            secrets:
              description: A passphrase to encrypt it with. The daemon does not keep it.
              type: object
              properties:
                QUORATE_SNAPSHOT_PASSPHRASE:
                  type: string
                  pattern: ^[^\n\0]+$
              required:
                - QUORATE_SNAPSHOT_PASSPHRASE
              additionalProperties: false
            plain:
              description: Lets it leave unencrypted. Without this, one that would is refused.
              type: boolean
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - stream
          additionalProperties: false
  snapshot.stream.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties: {}
      error:
        $ref: "#/components/messages/Failure"
  snapshot.list:
    address: quorate.v1.snapshot.list
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  snapshot.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            snapshots:
              type: array
              items:
                type: object
                properties:
                  id:
                    type: string
                  cluster:
                    type: string
                  clusterId:
                    type: string
                  takenAt:
                    type: string
                  reason:
                    type: string
                    examples:
                      - request
                      - schedule
                      - removal
                      - upgrade
                      - restore
                  revision:
                    type: number
                    description: It holds every write up to this revision of etcd's.
                  path:
                    type: string
                    description: On the daemon's machine, or an `s3://` URL.
                  bytes:
                    type: number
                  encryption:
                    type: array
                    items:
                      type: string
                    description: "What decrypts it: `recipients` or `passphrase`. Empty if unencrypted."
                  uploaded:
                    type: boolean
                required:
                  - id
                  - cluster
                  - clusterId
                  - takenAt
                  - reason
                  - revision
                  - path
                  - bytes
                  - encryption
                  - uploaded
            unreadable:
              type: array
              items:
                $ref: "#/components/schemas/Problem"
          required:
            - snapshots
            - unreadable
      error:
        $ref: "#/components/messages/Failure"
  snapshot.download:
    address: quorate.v1.snapshot.download
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            recipients:
              description: age public keys, in addition to those in the spec.
              maxItems: 20
              type: array
              items:
                type: string
                pattern: ^age1[02-9ac-hj-np-z]{58}$
            secrets:
              description: A passphrase to encrypt it with. The daemon does not keep it.
              type: object
              properties:
                QUORATE_SNAPSHOT_PASSPHRASE:
                  type: string
                  pattern: ^[^\n\0]+$
              required:
                - QUORATE_SNAPSHOT_PASSPHRASE
              additionalProperties: false
            plain:
              description: Lets it leave unencrypted. Without this, one that would is refused.
              type: boolean
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            id:
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - stream
            - id
          additionalProperties: false
  snapshot.download.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            snapshot:
              type: object
              properties:
                id:
                  type: string
                cluster:
                  type: string
                clusterId:
                  type: string
                takenAt:
                  type: string
                reason:
                  type: string
                  examples:
                    - request
                    - schedule
                    - removal
                    - upgrade
                    - restore
                revision:
                  type: number
                  description: It holds every write up to this revision of etcd's.
                path:
                  type: string
                  description: On the daemon's machine, or an `s3://` URL.
                bytes:
                  type: number
                encryption:
                  type: array
                  items:
                    type: string
                  description: "What decrypts it: `recipients` or `passphrase`. Empty if unencrypted."
                uploaded:
                  type: boolean
              required:
                - id
                - cluster
                - clusterId
                - takenAt
                - reason
                - revision
                - path
                - bytes
                - encryption
                - uploaded
          required:
            - snapshot
      error:
        $ref: "#/components/messages/Failure"
  snapshot.upload:
    address: quorate.v1.snapshot.upload
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            bytes:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            sha256:
              type: string
              pattern: ^[0-9a-f]{64}$
            source:
              description: What to call the file in an error.
              type: string
              maxLength: 4096
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - bytes
            - sha256
            - stream
          additionalProperties: false
  snapshot.upload.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            snapshot:
              anyOf:
                - type: object
                  properties:
                    id:
                      type: string
                    cluster:
                      type: string
                    clusterId:
                      type: string
                    takenAt:
                      type: string
                    reason:
                      type: string
                      examples:
                        - request
                        - schedule
                        - removal
                        - upgrade
                        - restore
                    revision:
                      type: number
                      description: It holds every write up to this revision of etcd's.
                    path:
                      type: string
                      description: On the daemon's machine, or an `s3://` URL.
                    bytes:
                      type: number
                    encryption:
                      type: array
                      items:
                        type: string
                      description: "What decrypts it: `recipients` or `passphrase`. Empty if unencrypted."
                    uploaded:
                      type: boolean
                  required:
                    - id
                    - cluster
                    - clusterId
                    - takenAt
                    - reason
                    - revision
                    - path
                    - bytes
                    - encryption
                    - uploaded
                - type: "null"
          required:
            - snapshot
      error:
        $ref: "#/components/messages/Failure"
  snapshot.remove:
    address: quorate.v1.snapshot.remove
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            id:
              type: string
              pattern: ^[\w-]{1,64}$
            confirm:
              description: The snapshot's id again.
              type: string
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - id
          additionalProperties: false
  snapshot.remove.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties: {}
      error:
        $ref: "#/components/messages/Failure"
  backup.sync:
    address: quorate.v1.backup.sync
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  backup.sync.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            destinations:
              type: array
              items:
                type: object
                properties:
                  location:
                    type: string
                    description: The folder that has this cluster's copies, as a path or an `s3://` URL.
                  error:
                    allOf:
                      - $ref: "#/components/schemas/Problem"
                required:
                  - location
          required:
            - destinations
      error:
        $ref: "#/components/messages/Failure"
  backup.list:
    address: quorate.v1.backup.list
    messages:
      request:
        payload:
          type: object
          properties:
            from:
              anyOf:
                - type: object
                  properties:
                    endpoint:
                      type: string
                      description: The service's URL. AWS's is `https://s3.REGION.amazonaws.com`.
                    bucket:
                      description: The bucket, which must exist.
                      type:
                        - string
                        - number
                        - boolean
                    prefix:
                      description: The folder in the bucket that the copies go to.
                      type: string
                      maxLength: 800
                    region:
                      description: The bucket's region. The default is the one in an endpoint of AWS's, or else `us-east-1`.
                      type: string
                      pattern: ^[\w-]{1,64}$
                    credentialsFile:
                      type: string
                      localPath: true
                      description: A file with `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`, on the daemon's machine.
                  required:
                    - endpoint
                    - bucket
                  additionalProperties: false
                - type: string
              description: A bucket, or a folder on the daemon's machine.
            secrets:
              description: Used in place of `credentialsFile`. The daemon does not keep it.
              type: object
              properties:
                AWS_ACCESS_KEY_ID:
                  type: string
                  pattern: ^[!-~]+$
                AWS_SECRET_ACCESS_KEY:
                  type: string
                  pattern: ^[^\n\0]+$
                AWS_SESSION_TOKEN:
                  type: string
                  pattern: ^[!-~]+$
              required:
                - AWS_ACCESS_KEY_ID
                - AWS_SECRET_ACCESS_KEY
              additionalProperties: false
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - from
          additionalProperties: false
  backup.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            snapshots:
              type: array
              items:
                type: object
                properties:
                  id:
                    type: string
                  cluster:
                    type: string
                  clusterId:
                    type: string
                  takenAt:
                    type: string
                  reason:
                    type: string
                    examples:
                      - request
                      - schedule
                      - removal
                      - upgrade
                      - restore
                  revision:
                    type: number
                    description: It holds every write up to this revision of etcd's.
                  path:
                    type: string
                    description: On the daemon's machine, or an `s3://` URL.
                  bytes:
                    type: number
                  encryption:
                    type: array
                    items:
                      type: string
                    description: "What decrypts it: `recipients` or `passphrase`. Empty if unencrypted."
                  uploaded:
                    type: boolean
                required:
                  - id
                  - cluster
                  - clusterId
                  - takenAt
                  - reason
                  - revision
                  - path
                  - bytes
                  - encryption
                  - uploaded
            unreadable:
              type: array
              items:
                $ref: "#/components/schemas/Problem"
          required:
            - snapshots
            - unreadable
      error:
        $ref: "#/components/messages/Failure"
  backup.fetch:
    address: quorate.v1.backup.fetch
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            from:
              type: object
              properties:
                endpoint:
                  type: string
                  description: The service's URL. AWS's is `https://s3.REGION.amazonaws.com`.
                bucket:
                  description: The bucket, which must exist.
                  type:
                    - string
                    - number
                    - boolean
                region:
                  description: The bucket's region. The default is the one in an endpoint of AWS's, or else `us-east-1`.
                  type: string
                  pattern: ^[\w-]{1,64}$
                credentialsFile:
                  type: string
                  localPath: true
                  description: A file with `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`, on the daemon's machine.
              required:
                - endpoint
                - bucket
              additionalProperties: false
            key:
              type: string
              minLength: 1
              maxLength: 800
            secrets:
              description: Used in place of `credentialsFile`. The daemon does not keep it.
              type: object
              properties:
                AWS_ACCESS_KEY_ID:
                  type: string
                  pattern: ^[!-~]+$
                AWS_SECRET_ACCESS_KEY:
                  type: string
                  pattern: ^[^\n\0]+$
                AWS_SESSION_TOKEN:
                  type: string
                  pattern: ^[!-~]+$
              required:
                - AWS_ACCESS_KEY_ID
                - AWS_SECRET_ACCESS_KEY
              additionalProperties: false
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - from
            - key
          additionalProperties: false
  backup.fetch.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            snapshot:
              type: object
              properties:
                id:
                  type: string
                cluster:
                  type: string
                clusterId:
                  type: string
                takenAt:
                  type: string
                reason:
                  type: string
                  examples:
                    - request
                    - schedule
                    - removal
                    - upgrade
                    - restore
                revision:
                  type: number
                  description: It holds every write up to this revision of etcd's.
                path:
                  type: string
                  description: On the daemon's machine, or an `s3://` URL.
                bytes:
                  type: number
                encryption:
                  type: array
                  items:
                    type: string
                  description: "What decrypts it: `recipients` or `passphrase`. Empty if unencrypted."
                uploaded:
                  type: boolean
              required:
                - id
                - cluster
                - clusterId
                - takenAt
                - reason
                - revision
                - path
                - bytes
                - encryption
                - uploaded
          required:
            - snapshot
      error:
        $ref: "#/components/messages/Failure"
  operation.get:
    address: quorate.v1.operation.get
    messages:
      request:
        payload:
          type: object
          properties:
            id:
              type: string
              pattern: ^[\w-]{1,64}$
            name:
              type:
                - string
                - number
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  operation.get.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  operation.wait:
    address: quorate.v1.operation.wait
    messages:
      request:
        payload:
          type: object
          properties:
            id:
              type: string
              pattern: ^[\w-]{1,64}$
            name:
              type:
                - string
                - number
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  operation.wait.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  operation.cancel:
    address: quorate.v1.operation.cancel
    messages:
      request:
        payload:
          type: object
          properties:
            id:
              type: string
              pattern: ^[\w-]{1,64}$
            name:
              type:
                - string
                - number
            timeoutMs:
              type: number
              exclusiveMinimum: 0
              maximum: 2147483647
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  operation.cancel.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            operation:
              $ref: "#/components/schemas/Operation"
          required:
            - operation
      error:
        $ref: "#/components/messages/Failure"
  event.list:
    address: quorate.v1.event.list
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            after:
              description: Only events with a higher `seq`.
              type: integer
              minimum: 0
              maximum: 9007199254740991
            since:
              description: Only events from this time on.
              type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|([+-](?:[01]\d|2[0-3]):[0-5]\d)))$
            operation:
              description: Only this operation's events.
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  event.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            events:
              type: array
              items:
                $ref: "#/components/schemas/Event"
            more:
              type: boolean
          required:
            - events
            - more
      error:
        $ref: "#/components/messages/Failure"
  machine.exec:
    address: quorate.v1.machine.exec
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            node:
              type: string
            argv:
              minItems: 1
              type: array
              items:
                type: string
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - node
            - argv
            - stream
          additionalProperties: false
  machine.exec.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties: {}
      error:
        $ref: "#/components/messages/Failure"
  image.import:
    address: quorate.v1.image.import
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type:
                - string
                - number
            nodes:
              minItems: 1
              maxItems: 64
              type: array
              items:
                type: string
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - nodes
            - stream
          additionalProperties: false
  image.import.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties: {}
      error:
        $ref: "#/components/messages/Failure"
  driver.list:
    address: quorate.v1.driver.list
    messages:
      request:
        payload:
          type: object
          properties:
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  driver.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            drivers:
              type: array
              items:
                $ref: "#/components/schemas/Driver"
          required:
            - drivers
      error:
        $ref: "#/components/messages/Failure"
  driver.reload:
    address: quorate.v1.driver.reload
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type: string
              pattern: ^(?!.*--)[a-z]([-a-z0-9]{0,30}[a-z0-9])?$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  driver.reload.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties: {}
      error:
        $ref: "#/components/messages/Failure"
  user.list:
    address: quorate.v1.user.list
    messages:
      request:
        payload:
          type: object
          properties:
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  user.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            users:
              type: array
              items:
                $ref: "#/components/schemas/User"
          required:
            - users
      error:
        $ref: "#/components/messages/Failure"
  user.add:
    address: quorate.v1.user.add
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type: string
              pattern: ^(?!.*--)[a-z]([-a-z0-9]{0,30}[a-z0-9])?$
            role:
              type: string
              enum:
                - admin
                - viewer
                - driver
            driver:
              type: string
              pattern: ^(?!.*--)[a-z]([-a-z0-9]{0,30}[a-z0-9])?$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
            - role
          additionalProperties: false
  user.add.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            user:
              $ref: "#/components/schemas/User"
            env:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
              description: "`NATS_URL`, `NATS_USER`, `NATS_PASSWORD` and the like."
            serverEntry:
              description: "On a joined NATS cluster: what to add to its `users`."
              type: object
              properties: {}
              additionalProperties: {}
          required:
            - user
            - env
      error:
        $ref: "#/components/messages/Failure"
  user.remove:
    address: quorate.v1.user.remove
    messages:
      request:
        payload:
          type: object
          properties:
            name:
              type: string
              pattern: ^(?!.*--)[a-z]([-a-z0-9]{0,30}[a-z0-9])?$
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          required:
            - name
          additionalProperties: false
  user.remove.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            removed:
              type: boolean
            enforced:
              type: boolean
              description: False on a joined NATS cluster.
          required:
            - removed
            - enforced
      error:
        $ref: "#/components/messages/Failure"
  daemon.status:
    address: quorate.v1.daemon.status
    messages:
      request:
        payload:
          type: object
          properties:
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  daemon.status.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            pid:
              type: number
            version:
              type: string
            build:
              type: number
              description: When this copy was built, which orders builds of one version.
            runtime:
              type: string
            home:
              type: string
            homeId:
              description: Tells this state folder from any other, whatever their paths.
              type: string
            startedAt:
              type: string
            foreground:
              type: boolean
              description: It was started by `quorate daemon run`, so the CLI never replaces it.
            runningOperations:
              type: number
            nats:
              type: object
              properties:
                url:
                  type: string
                pid:
                  type:
                    - number
                    - "null"
                version:
                  type: string
              required:
                - url
                - pid
                - version
          required:
            - pid
            - version
            - build
            - runtime
            - home
            - startedAt
            - foreground
            - runningOperations
            - nats
      error:
        $ref: "#/components/messages/Failure"
  daemon.stop:
    address: quorate.v1.daemon.stop
    messages:
      request:
        payload:
          type: object
          properties:
            ifIdle:
              type: boolean
            requestId:
              description: An id of your choice. A repeated request with it starts nothing new.
              type: string
              pattern: ^[\w-]{1,64}$
          additionalProperties: false
  daemon.stop.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            stopping:
              type: boolean
          required:
            - stopping
      error:
        $ref: "#/components/messages/Failure"
  drivers.describe:
    address: quorate.v1.drivers.{driver}.describe
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties: {}
  drivers.describe.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            apiVersion:
              type: number
            name:
              type: string
            supplies:
              type: string
              enum:
                - equipped
                - bare
                - borrowed
            exposes:
              type: boolean
            publishes:
              type: boolean
            publishesUdp:
              type: boolean
            ipv6:
              type: boolean
            settings:
              type: object
              propertyNames:
                type: string
              additionalProperties: {}
            machineSettings:
              type: object
              propertyNames:
                type: string
              additionalProperties: {}
          required:
            - apiVersion
            - name
            - settings
            - machineSettings
      error:
        $ref: "#/components/messages/Failure"
  drivers.validate:
    address: quorate.v1.drivers.{driver}.validate
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            settings:
              type: object
              propertyNames:
                type: string
              additionalProperties: {}
            machines:
              type: array
              items:
                type: object
                propertyNames:
                  type: string
                additionalProperties: {}
          required:
            - settings
            - machines
  drivers.validate.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            issues:
              type: array
              items:
                type: object
                properties:
                  path:
                    type: array
                    items:
                      type:
                        - string
                        - number
                  message:
                    type: string
                  hint:
                    type: string
                required:
                  - path
                  - message
          required:
            - issues
      error:
        $ref: "#/components/messages/Failure"
  drivers.complete:
    address: quorate.v1.drivers.{driver}.complete
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            settings:
              type: object
              propertyNames:
                type: string
              additionalProperties: {}
            kubernetesVersion:
              type: string
          required:
            - settings
  drivers.complete.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            settings:
              type: object
              propertyNames:
                type: string
              additionalProperties: {}
          required:
            - settings
      error:
        $ref: "#/components/messages/Failure"
  drivers.patience:
    address: quorate.v1.drivers.{driver}.patience
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            settings:
              type: object
              propertyNames:
                type: string
              additionalProperties: {}
          required:
            - settings
  drivers.patience.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties:
            patience:
              type: integer
              minimum: 1
              maximum: 100
          required:
            - patience
      error:
        $ref: "#/components/messages/Failure"
  drivers.open:
    address: quorate.v1.drivers.{driver}.open
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            cluster:
              type: object
              properties:
                id:
                  type: string
                name:
                  type: string
              required:
                - id
                - name
            settings:
              type: object
              propertyNames:
                type: string
              additionalProperties: {}
            machines:
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                  slot:
                    type: number
                  settings:
                    type: object
                    propertyNames:
                      type: string
                    additionalProperties: {}
                  needs:
                    type: object
                    properties:
                      memoryBytes:
                        type: number
                      inotifyInstances:
                        type: number
                    required:
                      - memoryBytes
                      - inotifyInstances
                  address:
                    type: string
                required:
                  - name
                  - slot
                  - settings
                  - needs
            reservedRanges:
              type: array
              items:
                type: string
            families:
              type: array
              items:
                type: string
                enum:
                  - ipv4
                  - ipv6
            patience:
              type: number
          required:
            - fleet
            - cluster
            - settings
            - machines
            - reservedRanges
            - patience
  drivers.open.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
          properties: {}
      error:
        $ref: "#/components/messages/Failure"
  drivers.check:
    address: quorate.v1.drivers.{driver}.check
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - fleet
            - stream
            - secrets
  drivers.check.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.ensure:
    address: quorate.v1.drivers.{driver}.ensure
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            machine:
              type: string
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - machine
            - fleet
            - stream
            - secrets
  drivers.ensure.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.list:
    address: quorate.v1.drivers.{driver}.list
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - fleet
            - stream
            - secrets
  drivers.list.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.exec:
    address: quorate.v1.drivers.{driver}.exec
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            machine:
              type: string
            argv:
              minItems: 1
              type: array
              items:
                type: string
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - machine
            - argv
            - fleet
            - stream
            - secrets
  drivers.exec.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.release:
    address: quorate.v1.drivers.{driver}.release
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            machines:
              anyOf:
                - type: string
                  const: all
                - type: array
                  items:
                    type: string
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - machines
            - fleet
            - stream
            - secrets
  drivers.release.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.connect:
    address: quorate.v1.drivers.{driver}.connect
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            machine:
              type: string
            target:
              type: object
              properties:
                host:
                  type: string
                  pattern: ^[\w.-]+$
                port:
                  type: integer
                  minimum: 1
                  maximum: 65535
              required:
                - host
                - port
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - machine
            - target
            - fleet
            - stream
            - secrets
  drivers.connect.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.expose:
    address: quorate.v1.drivers.{driver}.expose
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            machines:
              type: array
              items:
                type: string
            port:
              type: integer
              minimum: 1
              maximum: 65535
            healthPath:
              type: string
            healthCertificate:
              type: string
            localPort:
              type: integer
              minimum: 1
              maximum: 65535
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - machines
            - port
            - healthPath
            - localPort
            - fleet
            - stream
            - secrets
  drivers.expose.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.publish:
    address: quorate.v1.drivers.{driver}.publish
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            ports:
              type: array
              items:
                type: object
                properties:
                  address:
                    type: string
                  port:
                    type: integer
                    minimum: 1
                    maximum: 65535
                  machines:
                    type: array
                    items:
                      type: string
                  target:
                    type: integer
                    minimum: 1
                    maximum: 65535
                  protocol:
                    type: string
                    const: udp
                required:
                  - address
                  - port
                  - machines
                  - target
            registryPort:
              type: integer
              minimum: 1
              maximum: 65535
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - ports
            - fleet
            - stream
            - secrets
  drivers.publish.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.inspect:
    address: quorate.v1.drivers.{driver}.inspect
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            ports:
              type: array
              items:
                type: object
                properties:
                  address:
                    type: string
                  port:
                    type: integer
                    minimum: 1
                    maximum: 65535
                  machines:
                    type: array
                    items:
                      type: string
                  target:
                    type: integer
                    minimum: 1
                    maximum: 65535
                  protocol:
                    type: string
                    const: udp
                required:
                  - address
                  - port
                  - machines
                  - target
            registryPort:
              type: integer
              minimum: 1
              maximum: 65535
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - ports
            - fleet
            - stream
            - secrets
  drivers.inspect.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.power:
    address: quorate.v1.drivers.{driver}.power
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            machine:
              type: string
            state:
              type: string
              enum:
                - on
                - off
                - cut
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - machine
            - state
            - fleet
            - stream
            - secrets
  drivers.power.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.pipeImage:
    address: quorate.v1.drivers.{driver}.pipeImage
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            machine:
              type: string
            image:
              type: string
            argv:
              minItems: 1
              type: array
              items:
                type: string
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - machine
            - image
            - argv
            - fleet
            - stream
            - secrets
  drivers.pipeImage.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  drivers.find:
    address: quorate.v1.drivers.{driver}.find
    parameters:
      driver: {}
    messages:
      request:
        payload:
          type: object
          properties:
            fleet:
              type: string
              pattern: ^[\w-]{1,64}$
            stream:
              type: string
              pattern: ^[\w-]{1,64}$
            secrets:
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: string
          required:
            - fleet
            - stream
            - secrets
  drivers.find.reply:
    address: null
    messages:
      reply:
        payload:
          type: object
      error:
        $ref: "#/components/messages/Failure"
  events:
    address: quorate.v1.events.{cluster}.{operation}
    parameters:
      cluster: {}
      operation: {}
    messages:
      event:
        payload:
          $ref: "#/components/schemas/Event"
  stream:
    address: quorate.v1.stream.{stream}.{receiver}.{channel}
    description: See Streams in bus.md.
    parameters:
      stream: {}
      receiver: {}
      channel: {}
    messages:
      chunk:
        $ref: "#/components/messages/Chunk"
  drivers.stream:
    address: quorate.v1.drivers.{driver}.stream.{stream}.{receiver}.{channel}
    description: See Streams in bus.md.
    parameters:
      driver: {}
      stream: {}
      receiver: {}
      channel: {}
    messages:
      chunk:
        $ref: "#/components/messages/Chunk"
operations:
  cluster.list:
    action: receive
    summary: Lists the clusters, each as it was last seen.
    channel:
      $ref: "#/channels/cluster.list"
    reply:
      channel:
        $ref: "#/channels/cluster.list.reply"
    x-role: viewer
  cluster.create:
    action: receive
    summary: Starts to create a cluster. It refuses a name in use.
    channel:
      $ref: "#/channels/cluster.create"
    reply:
      channel:
        $ref: "#/channels/cluster.create.reply"
    x-role: admin
  cluster.apply:
    action: receive
    summary: Starts to create a cluster, or to bring it in line with the spec.
    channel:
      $ref: "#/channels/cluster.apply"
    reply:
      channel:
        $ref: "#/channels/cluster.apply.reply"
    x-role: admin
  cluster.plan:
    action: receive
    summary: Says what `cluster.apply` would change, lose and do.
    channel:
      $ref: "#/channels/cluster.plan"
    reply:
      channel:
        $ref: "#/channels/cluster.plan.reply"
    x-role: admin
  scale.plan:
    action: receive
    summary: Says what `cluster.scale` would change, lose and do.
    channel:
      $ref: "#/channels/scale.plan"
    reply:
      channel:
        $ref: "#/channels/scale.plan.reply"
    x-role: admin
  cluster.scale:
    action: receive
    summary: Starts to change the number of servers or agents.
    channel:
      $ref: "#/channels/cluster.scale"
    reply:
      channel:
        $ref: "#/channels/cluster.scale.reply"
    x-role: admin
  upgrade.plan:
    action: receive
    summary: Says what `cluster.upgrade` would do.
    channel:
      $ref: "#/channels/upgrade.plan"
    reply:
      channel:
        $ref: "#/channels/upgrade.plan.reply"
    x-role: admin
  cluster.upgrade:
    action: receive
    summary: Starts to upgrade Kubernetes, one minor version and one node after another.
    channel:
      $ref: "#/channels/cluster.upgrade"
    reply:
      channel:
        $ref: "#/channels/cluster.upgrade.reply"
    x-role: admin
  adopt.plan:
    action: receive
    summary: Reads a running cluster, and says how it differs from the spec.
    channel:
      $ref: "#/channels/adopt.plan"
    reply:
      channel:
        $ref: "#/channels/adopt.plan.reply"
    x-role: admin
  cluster.adopt:
    action: receive
    summary: Starts to take over a cluster that was built by hand, or whose record is lost.
    channel:
      $ref: "#/channels/cluster.adopt"
    reply:
      channel:
        $ref: "#/channels/cluster.adopt.reply"
    x-role: admin
  cluster.delete:
    action: receive
    summary: Starts to remove a cluster. With no such cluster, `operation` is null.
    channel:
      $ref: "#/channels/cluster.delete"
    reply:
      channel:
        $ref: "#/channels/cluster.delete.reply"
    x-role: admin
  cluster.forget:
    action: receive
    summary: Drops a cluster's record, and leaves it running.
    channel:
      $ref: "#/channels/cluster.forget"
    reply:
      channel:
        $ref: "#/channels/cluster.forget.reply"
    x-role: admin
  cluster.unlock:
    action: receive
    summary: Gives the daemon secrets for a cluster, to hold in memory.
    channel:
      $ref: "#/channels/cluster.unlock"
    reply:
      channel:
        $ref: "#/channels/cluster.unlock.reply"
    x-role: admin
  cluster.status:
    action: receive
    summary: Probes a cluster, and gives its current status.
    channel:
      $ref: "#/channels/cluster.status"
    reply:
      channel:
        $ref: "#/channels/cluster.status.reply"
    x-role: viewer
  cluster.spec:
    action: receive
    summary: Gives a cluster's stored spec, with its secrets masked.
    channel:
      $ref: "#/channels/cluster.spec"
    reply:
      channel:
        $ref: "#/channels/cluster.spec.reply"
    x-role: viewer
  cluster.kubeconfig:
    action: receive
    summary: Gives an administrator's kubeconfig, in the sender's name if it is a named user, or one with a new `credential`.
    channel:
      $ref: "#/channels/cluster.kubeconfig"
    reply:
      channel:
        $ref: "#/channels/cluster.kubeconfig.reply"
    x-role: admin
  access.grant:
    action: receive
    summary: Gives a person a kubeconfig with a role. It ends their grants of other roles.
    channel:
      $ref: "#/channels/access.grant"
    reply:
      channel:
        $ref: "#/channels/access.grant.reply"
    x-role: admin
  access.list:
    action: receive
    summary: Asks the cluster for the grants that are in force.
    channel:
      $ref: "#/channels/access.list"
    reply:
      channel:
        $ref: "#/channels/access.list.reply"
    x-role: viewer
  access.revoke:
    action: receive
    summary: Ends all of a person's grants, at once and for good.
    channel:
      $ref: "#/channels/access.revoke"
    reply:
      channel:
        $ref: "#/channels/access.revoke.reply"
    x-role: admin
  history.list:
    action: receive
    summary: Gives who changed something, ran a command or took a credential, oldest first. It outlives a cluster.
    channel:
      $ref: "#/channels/history.list"
    reply:
      channel:
        $ref: "#/channels/history.list.reply"
    x-role: viewer
  stop.plan:
    action: receive
    summary: Says what `cluster.stop` would interrupt.
    channel:
      $ref: "#/channels/stop.plan"
    reply:
      channel:
        $ref: "#/channels/stop.plan.reply"
    x-role: admin
  cluster.stop:
    action: receive
    summary: Starts to stop a cluster, which keeps its data.
    channel:
      $ref: "#/channels/cluster.stop"
    reply:
      channel:
        $ref: "#/channels/cluster.stop.reply"
    x-role: admin
  cluster.start:
    action: receive
    summary: Starts whatever is stopped of a cluster.
    channel:
      $ref: "#/channels/cluster.start"
    reply:
      channel:
        $ref: "#/channels/cluster.start.reply"
    x-role: admin
  restart.plan:
    action: receive
    summary: Says what `cluster.restart` would lose or interrupt.
    channel:
      $ref: "#/channels/restart.plan"
    reply:
      channel:
        $ref: "#/channels/restart.plan.reply"
    x-role: admin
  cluster.restart:
    action: receive
    summary: Starts to restart the nodes, one after another.
    channel:
      $ref: "#/channels/cluster.restart"
    reply:
      channel:
        $ref: "#/channels/cluster.restart.reply"
    x-role: admin
  drill.plan:
    action: receive
    summary: Says what `cluster.drill` would interrupt.
    channel:
      $ref: "#/channels/drill.plan"
    reply:
      channel:
        $ref: "#/channels/drill.plan.reply"
    x-role: admin
  cluster.drill:
    action: receive
    summary: Starts to take down each server in turn, under a stream of writes. The operation's `drill` has the report.
    channel:
      $ref: "#/channels/cluster.drill"
    reply:
      channel:
        $ref: "#/channels/cluster.drill.reply"
    x-role: admin
  repair.plan:
    action: receive
    summary: Says what `cluster.repair` would find and do.
    channel:
      $ref: "#/channels/repair.plan"
    reply:
      channel:
        $ref: "#/channels/repair.plan.reply"
    x-role: admin
  cluster.repair:
    action: receive
    summary: Starts to replace dead nodes, and to clear a full database's alarm.
    channel:
      $ref: "#/channels/cluster.repair"
    reply:
      channel:
        $ref: "#/channels/cluster.repair.reply"
    x-role: admin
  recover.plan:
    action: receive
    summary: Says what `cluster.recover` would do and lose.
    channel:
      $ref: "#/channels/recover.plan"
    reply:
      channel:
        $ref: "#/channels/recover.plan.reply"
    x-role: admin
  cluster.recover:
    action: receive
    summary: Starts to bring back a cluster that has lost quorum.
    channel:
      $ref: "#/channels/cluster.recover"
    reply:
      channel:
        $ref: "#/channels/cluster.recover.reply"
    x-role: admin
  restore.plan:
    action: receive
    summary: Says what `cluster.restore` would do and lose.
    channel:
      $ref: "#/channels/restore.plan"
    reply:
      channel:
        $ref: "#/channels/restore.plan.reply"
    x-role: admin
  cluster.restore:
    action: receive
    summary: Starts to put a cluster back to a snapshot, also one that has no record or machines.
    channel:
      $ref: "#/channels/cluster.restore"
    reply:
      channel:
        $ref: "#/channels/cluster.restore.reply"
    x-role: admin
  addons.plan:
    action: receive
    summary: Says what `cluster.addons` would change and do.
    channel:
      $ref: "#/channels/addons.plan"
    reply:
      channel:
        $ref: "#/channels/addons.plan.reply"
    x-role: admin
  cluster.addons:
    action: receive
    summary: Starts to turn add-ons on or off.
    channel:
      $ref: "#/channels/cluster.addons"
    reply:
      channel:
        $ref: "#/channels/cluster.addons.reply"
    x-role: admin
  certs.check:
    action: receive
    summary: Lists the certificates on the machines and in the daemon, those that expire soonest first.
    channel:
      $ref: "#/channels/certs.check"
    reply:
      channel:
        $ref: "#/channels/certs.check.reply"
    x-role: viewer
  renew.plan:
    action: receive
    summary: Says what `cluster.renew` would do.
    channel:
      $ref: "#/channels/renew.plan"
    reply:
      channel:
        $ref: "#/channels/renew.plan.reply"
    x-role: admin
  cluster.renew:
    action: receive
    summary: Starts to renew every certificate, expired or not.
    channel:
      $ref: "#/channels/cluster.renew"
    reply:
      channel:
        $ref: "#/channels/cluster.renew.reply"
    x-role: admin
  rotate.plan:
    action: receive
    summary: Says what `cluster.rotate` would do.
    channel:
      $ref: "#/channels/rotate.plan"
    reply:
      channel:
        $ref: "#/channels/rotate.plan.reply"
    x-role: admin
  cluster.rotate:
    action: receive
    summary: Starts to replace the CAs and the other keys, in stages.
    channel:
      $ref: "#/channels/cluster.rotate"
    reply:
      channel:
        $ref: "#/channels/cluster.rotate.reply"
    x-role: admin
  rekey.plan:
    action: receive
    summary: Says what `cluster.rekey` would do.
    channel:
      $ref: "#/channels/rekey.plan"
    reply:
      channel:
        $ref: "#/channels/rekey.plan.reply"
    x-role: admin
  cluster.rekey:
    action: receive
    summary: Starts to replace the key that encrypts Secrets.
    channel:
      $ref: "#/channels/cluster.rekey"
    reply:
      channel:
        $ref: "#/channels/cluster.rekey.reply"
    x-role: admin
  secure.plan:
    action: receive
    summary: Says what `cluster.secure` would change and do.
    channel:
      $ref: "#/channels/secure.plan"
    reply:
      channel:
        $ref: "#/channels/secure.plan.reply"
    x-role: admin
  cluster.secure:
    action: receive
    summary: Starts to give a cluster the safe defaults that it lacks.
    channel:
      $ref: "#/channels/cluster.secure"
    reply:
      channel:
        $ref: "#/channels/cluster.secure.reply"
    x-role: admin
  snapshot.save:
    action: receive
    summary: Takes a snapshot, even during an operation, and answers once it is stored and verified.
    channel:
      $ref: "#/channels/snapshot.save"
    reply:
      channel:
        $ref: "#/channels/snapshot.save.reply"
    x-role: admin
  snapshot.stream:
    action: receive
    summary: Takes a snapshot, and sends it over a stream. The daemon keeps no copy, so it needs no room on its disk.
    channel:
      $ref: "#/channels/snapshot.stream"
    reply:
      channel:
        $ref: "#/channels/snapshot.stream.reply"
    x-role: admin
  snapshot.list:
    action: receive
    summary: Lists the snapshots of one cluster or of all, newest first, also after a delete.
    channel:
      $ref: "#/channels/snapshot.list"
    reply:
      channel:
        $ref: "#/channels/snapshot.list.reply"
    x-role: viewer
  snapshot.download:
    action: receive
    summary: Verifies a snapshot's file, and sends it over a stream. One in clear is encrypted on the way.
    channel:
      $ref: "#/channels/snapshot.download"
    reply:
      channel:
        $ref: "#/channels/snapshot.download.reply"
    x-role: admin
  snapshot.upload:
    action: receive
    summary: Receives a snapshot's file over a stream. If the daemon has it already, it replies with that instead.
    channel:
      $ref: "#/channels/snapshot.upload"
    reply:
      channel:
        $ref: "#/channels/snapshot.upload.reply"
    x-role: admin
  snapshot.remove:
    action: receive
    summary: Removes a snapshot's file.
    channel:
      $ref: "#/channels/snapshot.remove"
    reply:
      channel:
        $ref: "#/channels/snapshot.remove.reply"
    x-role: admin
  backup.sync:
    action: receive
    summary: Copies to the cluster's bucket and folder what they lack, now, and answers once that is read back.
    channel:
      $ref: "#/channels/backup.sync"
    reply:
      channel:
        $ref: "#/channels/backup.sync.reply"
    x-role: admin
  backup.list:
    action: receive
    summary: Lists the snapshots in a bucket or a folder, newest first. It needs no cluster.
    channel:
      $ref: "#/channels/backup.list"
    reply:
      channel:
        $ref: "#/channels/backup.list.reply"
    x-role: admin
  backup.fetch:
    action: receive
    summary: Brings a snapshot from a bucket to the daemon, verified, for a restore. It needs no cluster.
    channel:
      $ref: "#/channels/backup.fetch"
    reply:
      channel:
        $ref: "#/channels/backup.fetch.reply"
    x-role: admin
  operation.get:
    action: receive
    summary: Gives an operation by its `id`, or a cluster's running or last one by `name`.
    channel:
      $ref: "#/channels/operation.get"
    reply:
      channel:
        $ref: "#/channels/operation.get.reply"
    x-role: viewer
  operation.wait:
    action: receive
    summary: Answers when the operation ends, or after `timeoutMs` or 50 s. Ask again while it is `running`.
    channel:
      $ref: "#/channels/operation.wait"
    reply:
      channel:
        $ref: "#/channels/operation.wait.reply"
    x-role: viewer
  operation.cancel:
    action: receive
    summary: Stops an operation at a safe point, and withdraws the removals that have not begun.
    channel:
      $ref: "#/channels/operation.cancel"
    reply:
      channel:
        $ref: "#/channels/operation.cancel.reply"
    x-role: admin
  event.list:
    action: receive
    summary: Gives a page of a cluster's stored events.
    channel:
      $ref: "#/channels/event.list"
    reply:
      channel:
        $ref: "#/channels/event.list.reply"
    x-role: viewer
  machine.exec:
    action: receive
    summary: Runs a command as root on a node's machine, over a stream.
    channel:
      $ref: "#/channels/machine.exec"
    reply:
      channel:
        $ref: "#/channels/machine.exec.reply"
    x-role: admin
  image.import:
    action: receive
    summary: Imports an archive of images on several nodes at once, over one stream.
    channel:
      $ref: "#/channels/image.import"
    reply:
      channel:
        $ref: "#/channels/image.import.reply"
    x-role: admin
  driver.list:
    action: receive
    summary: Lists the drivers, and says which of them answer.
    channel:
      $ref: "#/channels/driver.list"
    reply:
      channel:
        $ref: "#/channels/driver.list.reply"
    x-role: viewer
  driver.reload:
    action: receive
    summary: Restarts or stops a plug-in driver, to match the daemon's config file.
    channel:
      $ref: "#/channels/driver.reload"
    reply:
      channel:
        $ref: "#/channels/driver.reload.reply"
    x-role: admin
  user.list:
    action: receive
    summary: Lists the users of the bus, without their passwords.
    channel:
      $ref: "#/channels/user.list"
    reply:
      channel:
        $ref: "#/channels/user.list.reply"
    x-role: admin
  user.add:
    action: receive
    summary: Adds a user. This reply is the only time that the password is shown.
    channel:
      $ref: "#/channels/user.add"
    reply:
      channel:
        $ref: "#/channels/user.add.reply"
    x-role: admin
  user.remove:
    action: receive
    summary: Removes a user, and ends its connections.
    channel:
      $ref: "#/channels/user.remove"
    reply:
      channel:
        $ref: "#/channels/user.remove.reply"
    x-role: admin
  daemon.status:
    action: receive
    summary: Says which daemon this is.
    channel:
      $ref: "#/channels/daemon.status"
    reply:
      channel:
        $ref: "#/channels/daemon.status.reply"
    x-role: viewer
  daemon.stop:
    action: receive
    summary: Stops the daemon. Operations carry on at its next start.
    channel:
      $ref: "#/channels/daemon.stop"
    reply:
      channel:
        $ref: "#/channels/daemon.stop.reply"
    x-role: admin
  drivers.describe:
    action: send
    summary: Says what the driver is.
    channel:
      $ref: "#/channels/drivers.describe"
    reply:
      channel:
        $ref: "#/channels/drivers.describe.reply"
  drivers.validate:
    action: send
    summary: Optional. Finds the faults that a JSON Schema cannot. A path begins with `settings`, or with `machines` and an
      index.
    channel:
      $ref: "#/channels/drivers.validate"
    reply:
      channel:
        $ref: "#/channels/drivers.validate.reply"
  drivers.complete:
    action: send
    summary: Optional. Fills in the defaults that a new cluster keeps.
    channel:
      $ref: "#/channels/drivers.complete"
    reply:
      channel:
        $ref: "#/channels/drivers.complete.reply"
  drivers.patience:
    action: send
    summary: Optional. Gives a new cluster's default `patience`.
    channel:
      $ref: "#/channels/drivers.patience"
    reply:
      channel:
        $ref: "#/channels/drivers.patience.reply"
  drivers.open:
    action: send
    summary: Remembers a cluster's machines under the id `fleet`. It touches none.
    channel:
      $ref: "#/channels/drivers.open"
    reply:
      channel:
        $ref: "#/channels/drivers.open.reply"
  drivers.check:
    action: send
    summary: Finds why the missing machines cannot be made.
    channel:
      $ref: "#/channels/drivers.check"
    reply:
      channel:
        $ref: "#/channels/drivers.check.reply"
    x-result:
      type: object
      properties:
        problems:
          type: array
          items:
            $ref: "#/components/schemas/Problem"
      required:
        - problems
  drivers.ensure:
    action: send
    summary: Makes, claims or starts a machine.
    channel:
      $ref: "#/channels/drivers.ensure"
    reply:
      channel:
        $ref: "#/channels/drivers.ensure.reply"
    x-result:
      type: object
      properties:
        machine:
          type: object
          properties:
            name:
              type: string
            state:
              type: string
              enum:
                - running
                - stopped
                - unreachable
                - unclaimed
            why:
              type: string
            refuses:
              type: boolean
            address:
              type: string
            ipv6Address:
              type: string
              format: ipv6
              pattern: ^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,7}:|([0-9a-fA-F]{1,4}:){1,6}:[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,5}(:[0-9a-fA-F]{1,4}){1,2}|([0-9a-fA-F]{1,4}:){1,4}(:[0-9a-fA-F]{1,4}){1,3}|([0-9a-fA-F]{1,4}:){1,3}(:[0-9a-fA-F]{1,4}){1,4}|([0-9a-fA-F]{1,4}:){1,2}(:[0-9a-fA-F]{1,4}){1,5}|[0-9a-fA-F]{1,4}:((:[0-9a-fA-F]{1,4}){1,6})|:((:[0-9a-fA-F]{1,4}){1,7}|:))$
            isolation:
              type: string
              enum:
                - none
                - container
                - rootless-container
          required:
            - name
            - state
            - address
            - isolation
      required:
        - machine
  drivers.list:
    action: send
    summary: Lists the machines that exist.
    channel:
      $ref: "#/channels/drivers.list"
    reply:
      channel:
        $ref: "#/channels/drivers.list.reply"
    x-result:
      type: object
      properties:
        machines:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              state:
                type: string
                enum:
                  - running
                  - stopped
                  - unreachable
                  - unclaimed
              why:
                type: string
              refuses:
                type: boolean
              address:
                type: string
              ipv6Address:
                type: string
                format: ipv6
                pattern: ^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,7}:|([0-9a-fA-F]{1,4}:){1,6}:[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,5}(:[0-9a-fA-F]{1,4}){1,2}|([0-9a-fA-F]{1,4}:){1,4}(:[0-9a-fA-F]{1,4}){1,3}|([0-9a-fA-F]{1,4}:){1,3}(:[0-9a-fA-F]{1,4}){1,4}|([0-9a-fA-F]{1,4}:){1,2}(:[0-9a-fA-F]{1,4}){1,5}|[0-9a-fA-F]{1,4}:((:[0-9a-fA-F]{1,4}){1,6})|:((:[0-9a-fA-F]{1,4}){1,7}|:))$
              isolation:
                type: string
                enum:
                  - none
                  - container
                  - rootless-container
            required:
              - name
              - state
              - address
              - isolation
      required:
        - machines
  drivers.exec:
    action: send
    summary: Runs a command as root.
    channel:
      $ref: "#/channels/drivers.exec"
    reply:
      channel:
        $ref: "#/channels/drivers.exec.reply"
    x-result:
      type: object
      properties:
        exitCode:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
      required:
        - exitCode
  drivers.release:
    action: send
    summary: Removes the named machines, or `"all"`.
    channel:
      $ref: "#/channels/drivers.release"
    reply:
      channel:
        $ref: "#/channels/drivers.release.reply"
    x-result:
      type: object
      properties: {}
  drivers.connect:
    action: send
    summary: Optional. Connects to a port, as the machine sees it.
    channel:
      $ref: "#/channels/drivers.connect"
    reply:
      channel:
        $ref: "#/channels/drivers.connect.reply"
    x-result:
      type: object
      properties: {}
  drivers.expose:
    action: send
    summary: For a driver that `exposes`. Puts one address in front of the machines.
    channel:
      $ref: "#/channels/drivers.expose"
    reply:
      channel:
        $ref: "#/channels/drivers.expose.reply"
    x-result:
      type: object
      properties:
        endpoint:
          type: object
          properties:
            host:
              type: string
              pattern: ^[\w.-]+$
            port:
              type: integer
              minimum: 1
              maximum: 65535
          required:
            - host
            - port
      required:
        - endpoint
  drivers.publish:
    action: send
    summary: For a driver that `publishes`. Publishes these ports and no others, and perhaps runs a registry.
    channel:
      $ref: "#/channels/drivers.publish"
    reply:
      channel:
        $ref: "#/channels/drivers.publish.reply"
    x-result:
      type: object
      properties:
        registry:
          type: object
          properties:
            host:
              type: string
              pattern: ^[\w.-]+$
            port:
              type: integer
              minimum: 1
              maximum: 65535
          required:
            - host
            - port
  drivers.inspect:
    action: send
    summary: Optional. Says why what `publish` made for this request does not run.
    channel:
      $ref: "#/channels/drivers.inspect"
    reply:
      channel:
        $ref: "#/channels/drivers.inspect.reply"
    x-result:
      type: object
      properties:
        faults:
          type: array
          items:
            type: string
      required:
        - faults
  drivers.power:
    action: send
    summary: Optional. Turns a machine `on` or `off`, or `cut`s its power.
    channel:
      $ref: "#/channels/drivers.power"
    reply:
      channel:
        $ref: "#/channels/drivers.power.reply"
    x-result:
      type: object
      properties: {}
  drivers.pipeImage:
    action: send
    summary: Optional. Runs a command on a machine, with an archive of the image as its input.
    channel:
      $ref: "#/channels/drivers.pipeImage"
    reply:
      channel:
        $ref: "#/channels/drivers.pipeImage.reply"
    x-result:
      type: object
      properties: {}
  drivers.find:
    action: send
    summary: Optional. Gives the ids of all clusters that may have this one's name.
    channel:
      $ref: "#/channels/drivers.find"
    reply:
      channel:
        $ref: "#/channels/drivers.find.reply"
    x-result:
      type: object
      properties:
        ids:
          type: array
          items:
            type: string
            pattern: ^[\w-]{1,64}$
      required:
        - ids
  events:
    action: send
    channel:
      $ref: "#/channels/events"
components:
  schemas:
    Problem:
      type: object
      properties:
        code:
          type: string
        message:
          type: string
        hint:
          type: string
        retryable:
          type: boolean
          description: The outcome is unknown or the cause may pass, so the same call is worth another try.
        refused:
          description: Nothing was changed.
          type: boolean
        findings:
          description: Each of several faults that were found together.
          type: array
          items:
            $ref: "#/components/schemas/Finding"
        needs:
          description: The missing secrets. Send them, and repeat the call.
          type: array
          items:
            $ref: "#/components/schemas/Need"
      required:
        - code
        - message
        - retryable
    Finding:
      type: object
      properties:
        path:
          description: Where in the spec, such as `servers[0].name`.
          type: string
        file:
          type: string
        line:
          type: number
        column:
          type: number
        code:
          type: string
        message:
          type: string
        hint:
          type: string
      required:
        - message
    Need:
      type: object
      properties:
        secret:
          type: string
          description: Its name in `secrets`.
        prompt:
          type: string
        consent:
          description: "For a question of yes or no: the value that means yes."
          type: string
      required:
        - secret
        - prompt
    Operation:
      type: object
      properties:
        id:
          type: string
        cluster:
          type: string
        clusterId:
          type: string
        kind:
          type: string
          description: "The verb that started it: `repair` for `cluster.repair`. A first apply is a `create`."
        state:
          type: string
          examples:
            - running
            - succeeded
            - failed
            - refused
            - cancelled
        requestId:
          description: The id of the request that started it.
          type: string
        user:
          description: The user of the bus who started it, or `daemon`.
          type: string
        startedAt:
          type: string
        endedAt:
          type: string
        steps:
          type: number
          description: How many steps have run to their end. With none, and no `changes`, there was nothing to do.
        changes:
          description: The keys of the spec that it changes.
          type: array
          items:
            type: object
            properties:
              path:
                type: string
                description: Such as `api.sans` or `agents[db].labels.zone`.
              from:
                description: Absent for an addition. A secret is masked, and a file's content is a digest.
              to:
                description: Absent for a removal.
            required:
              - path
        error:
          allOf:
            - $ref: "#/components/schemas/Problem"
        paused:
          description: Why a running operation is paused, and the secrets that it needs.
          allOf:
            - $ref: "#/components/schemas/Problem"
        drill:
          description: What a drill has found.
          type: object
          properties:
            passed:
              type: boolean
              description: False until every server has had its round.
            rounds:
              type: array
              items:
                type: object
                properties:
                  server:
                    type: string
                  leader:
                    type: boolean
                    description: It led etcd when it was taken down.
                  resumed:
                    type: boolean
                    description: Writes went on while it was down.
                  longestGapMs:
                    type: number
                    description: The longest time without an acknowledged write, from power cut to recovery.
                  acknowledged:
                    type: number
                    description: How many writes the API acknowledged in that time.
                  lost:
                    type: number
                    description: How many of all the writes acknowledged so far were missing afterwards.
                required:
                  - server
                  - leader
                  - resumed
                  - longestGapMs
                  - acknowledged
                  - lost
              description: One for each server that is back. The drill ends at a failed round.
          required:
            - passed
            - rounds
      required:
        - id
        - cluster
        - clusterId
        - kind
        - state
        - startedAt
        - steps
    Step:
      type: object
      properties:
        id:
          type: string
          description: "Not public: ids and titles may change between releases."
        title:
          type: string
          description: What the step does, in an operator's words.
        node:
          type: string
        after:
          type: array
          items:
            type: string
        holds:
          type: string
        survives:
          description: How many server failures etcd survives once this step is done.
          type: number
      required:
        - id
        - title
        - after
    Cluster:
      type: object
      properties:
        name:
          type: string
        id:
          type: string
        driver:
          type: string
        kubernetesVersion:
          type:
            - string
            - "null"
        endOfLife:
          description: The last day on which its minor of Kubernetes gets fixes. Left out if Quorate does not know it.
          type: object
          properties:
            date:
              type: string
            passed:
              type: boolean
          required:
            - date
            - passed
        servers:
          type: number
        agents:
          type: number
        createdAt:
          type: string
        phase:
          type: string
          examples:
            - Creating
            - Updating
            - Deleting
            - Ready
            - AwaitingNetwork
            - Degraded
            - Unavailable
            - Stopped
            - Failed
            - NeedsCredentials
            - Unknown
          description: As of `observedAt`, unless an operation is running.
        observedAt:
          type:
            - string
            - "null"
        endpoint:
          description: The API's URL from the daemon's machine.
          type:
            - string
            - "null"
        operation:
          description: The running operation, or else the last.
          allOf:
            - $ref: "#/components/schemas/Operation"
      required:
        - name
        - id
        - driver
        - kubernetesVersion
        - servers
        - agents
        - createdAt
        - phase
        - observedAt
        - endpoint
        - operation
    Node:
      type: object
      properties:
        name:
          type: string
        role:
          type: string
          examples:
            - server
            - agent
        address:
          type:
            - string
            - "null"
        ready:
          type: boolean
        etcd:
          anyOf:
            - type: string
              examples:
                - leader
                - voter
                - learner
            - type: "null"
        machine:
          type: string
          examples:
            - running
            - stopped
            - unreachable
            - unclaimed
            - absent
        reason:
          anyOf:
            - type: string
              examples:
                - MachineMissing
                - MachineStopped
                - MachineUnreachable
                - AwaitingRejoin
                - EtcdNotMember
                - EtcdLearner
                - EtcdUnhealthy
                - ApiServerNotReady
                - CertificateExpired
                - ApiUnavailable
                - NodeMissing
                - NetworkNotReady
                - NodeNotReady
            - type: "null"
          description: Why the node is not ready, for a program. `ApiUnavailable` means that no API server can say.
        problem:
          description: The same for a person. Its wording may change.
          type:
            - string
            - "null"
      required:
        - name
        - role
        - address
        - ready
        - etcd
        - machine
        - reason
        - problem
    Event:
      type: object
      properties:
        cluster:
          type: string
        clusterId:
          type: string
        operation:
          type: string
          description: Its id, or `watch` outside an operation.
        seq:
          type: number
          description: Counts a cluster's events from 1, without gaps.
        time:
          type: string
        type:
          type: string
          examples:
            - operation.started
            - operation.resumed
            - operation.planned
            - operation.progress
            - operation.warning
            - operation.ended
            - step.started
            - step.progress
            - step.succeeded
            - step.failed
            - step.cancelled
            - phase.changed
            - quorum.changed
            - leader.changed
            - members.changed
            - node.changed
            - alarms.changed
            - database.changed
            - certificates.changed
            - repair.pending
            - repair.held
            - repair.started
            - repair.failed
            - renewal.started
            - renewal.failed
            - snapshot.saved
            - snapshot.failed
            - backup.saved
            - backup.failed
        message:
          type: string
        step:
          type: object
          properties:
            id:
              type: string
              description: "Not public: ids and titles may change between releases."
            title:
              type: string
              description: What the step does, in an operator's words.
            node:
              type: string
          required:
            - id
            - title
        planned:
          description: 'With `operation.planned`: how many steps each node has, and under `""` the cluster itself.'
          type: object
          propertyNames:
            type: string
          additionalProperties:
            type: number
        durationMs:
          type: number
        change:
          description: With `*.changed`. `from` is null where the daemon had not seen it before.
          type: object
          properties:
            node:
              type: string
            from:
              type:
                - string
                - "null"
            to:
              type: string
          required:
            - from
            - to
      required:
        - cluster
        - clusterId
        - operation
        - seq
        - time
        - type
        - message
    User:
      type: object
      properties:
        name:
          type: string
        role:
          type: string
          examples:
            - admin
            - viewer
            - driver
        driver:
          description: The one driver that a user with that role may serve.
          type: string
        createdAt:
          type: string
      required:
        - name
        - role
        - createdAt
    Driver:
      type: object
      properties:
        name:
          type: string
        kind:
          type: string
          examples:
            - built-in
            - plug-in
            - remote
        source:
          description: A plug-in's package or path, or the user who serves a remote driver.
          type:
            - string
            - "null"
        state:
          type: string
          examples:
            - ready
            - away
            - failed
        problem:
          allOf:
            - $ref: "#/components/schemas/Problem"
        description:
          description: For all but the built-in drivers, once they have answered.
          allOf:
            - $ref: "#/components/schemas/Description"
      required:
        - name
        - kind
        - source
        - state
    Description:
      type: object
      properties:
        apiVersion:
          type: number
        name:
          type: string
        supplies:
          type: string
          enum:
            - equipped
            - bare
            - borrowed
        exposes:
          type: boolean
        publishes:
          type: boolean
        publishesUdp:
          type: boolean
        ipv6:
          type: boolean
        settings:
          type: object
          propertyNames:
            type: string
          additionalProperties: {}
        machineSettings:
          type: object
          propertyNames:
            type: string
          additionalProperties: {}
      required:
        - apiVersion
        - name
        - settings
        - machineSettings
  messages:
    Failure:
      payload:
        type: object
        properties:
          error:
            $ref: "#/components/schemas/Problem"
        required:
          - error
    Chunk:
      contentType: application/octet-stream
      headers:
        type: object
        properties:
          Quorate-Seq:
            type: string
            pattern: ^[0-9]+$
