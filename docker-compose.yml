# One process for each service, on real servers. See docs/cluster.md.
name: adsteward

x-server: &server
  restart: unless-stopped
  logging: { driver: local } # the default driver never rotates

x-probe: &probe
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 3m

x-image: &image
  image: adsteward:0.2.0
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-client: &client
  <<: *image
  pull_policy: never # `secrets` builds it
  env_file: [{ path: .env, required: false }]
  environment:
    ADSTEWARD_SECRETS_DIR: /secrets/services
    ADSTEWARD_KAFKA_URL: kafka://kafka:9092
    ADSTEWARD_QDRANT_URL: http://qdrant:6333
    ADSTEWARD_METRICS_PORT: 9464
    ADSTEWARD_PUBLIC_URL: ${ADSTEWARD_PUBLIC_URL:-http://127.0.0.1:8081}
    ADSTEWARD_CALLBACK_URL: ${ADSTEWARD_CALLBACK_URL:-http://127.0.0.1:8082}
    OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT-http://otel-collector:4318}
    # Any setting can be in .env. These are also taken from the shell.
    ADSTEWARD_FILES_URL:
    ADSTEWARD_FILES_ENDPOINT:
    ADSTEWARD_FILES_REGION:
    ADSTEWARD_FILES_ACCESS_KEY:
    ADSTEWARD_FILES_SECRET_KEY:
    ADSTEWARD_ALLOWED_PRIVATE_HOSTS:
    ADSTEWARD_LLM_BASE_URL:
    ADSTEWARD_LLM_API_KEY:
    ADSTEWARD_LLM_MODEL:
    ADSTEWARD_VISION_MODEL:
    ADSTEWARD_EMBEDDING_MODEL:
    ADSTEWARD_SMTP_HOST:
    ADSTEWARD_SMTP_PORT:
    ADSTEWARD_SMTP_SECURITY:
    ADSTEWARD_SMTP_USERNAME:
    ADSTEWARD_SMTP_PASSWORD:
    ADSTEWARD_SMTP_SENDER:
    ADSTEWARD_SIGN_UP:
    FORWARDED_ALLOW_IPS:
  volumes:
    - service-secrets:/secrets/services:ro
    - files:/var/lib/adsteward/files
    - models:/home/adsteward/.cache

x-service: &service
  <<: [*server, *client]
  init: true
  mem_limit: ${SERVICE_MEMORY:-3g}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
    qdrant: { condition: service_healthy }
    storage: { condition: service_healthy }

x-with-secrets: &with-secrets
  secrets: { condition: service_completed_successfully }

services:
  gateway: { <<: *service, command: [gateway], ports: ["127.0.0.1:8081:8081"] }
  approval: { <<: *service, command: [approval], ports: ["127.0.0.1:8082:8081"] }
  intent: { <<: *service, command: [intent] }
  planner: { <<: *service, command: [planner] }
  tool_executor: { <<: *service, command: [tool_executor] }
  memory: { <<: *service, command: [memory] }
  campaigns: { <<: *service, command: [campaigns] }
  performance: { <<: *service, command: [performance] }
  bidding: { <<: *service, command: [bidding] }
  creative: { <<: *service, command: [creative] }
  shop: { <<: *service, command: [shop] }
  traces: { <<: *service, command: [traces] }
  notifications: { <<: *service, command: [notifications] }

  # These two run to their end at each `up`.

  secrets:
    <<: *image
    build: .
    entrypoint: [python, -m, adsteward_cli.compose_secrets, /secrets, /var/lib/adsteward/files]
    environment:
      ADSTEWARD_SECRET_KEY:
      ADSTEWARD_FILES_URL:
      STORE_PASSWORD:
    volumes:
      - service-secrets:/secrets/services
      - store-secrets:/secrets/stores
      - grafana-secrets:/secrets/grafana
      - files:/var/lib/adsteward/files:ro
    network_mode: none
    healthcheck: { disable: true }

  migrate:
    <<: *client
    entrypoint: [adsteward, migrate]
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }
      kafka: { condition: service_healthy }
      clickhouse: { condition: service_healthy }

  postgres:
    <<: *server
    image: postgres:17.6-alpine
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: adsteward
      POSTGRES_PASSWORD_FILE: /secrets/password
    volumes: [postgres:/var/lib/postgresql/data, store-secrets:/secrets:ro]
    shm_size: 256m
    healthcheck: { <<: *probe, test: [CMD, pg_isready, -h, 127.0.0.1, -U, adsteward] }
    depends_on: *with-secrets

  redis:
    <<: *server
    image: redis:7.4.9-alpine
    command:
      - sh
      - -ec
      - |
        password=$$(cat /secrets/password)
        exec docker-entrypoint.sh redis-server --appendonly yes --requirepass "$$password" --client-output-buffer-limit pubsub 0 0 0
    volumes: [redis:/data, store-secrets:/secrets:ro]
    healthcheck:
      <<: *probe
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/password) redis-cli ping | grep -q PONG"]
    depends_on: *with-secrets

  kafka:
    <<: *server
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_HEAP_OPTS: -Xms256m -Xmx1g
    volumes: [kafka:/var/lib/kafka/data]
    # Kafka's own tools would start a JVM for each check. The port opens once the broker has recovered its logs.
    healthcheck: { <<: *probe, test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9092"] }

  clickhouse:
    <<: *server
    image: clickhouse/clickhouse-server:25.8.28.1
    environment:
      CLICKHOUSE_DB: adsteward
      CLICKHOUSE_USER: adsteward
      CLICKHOUSE_PASSWORD_FILE: /secrets/password
    volumes: [clickhouse:/var/lib/clickhouse, store-secrets:/secrets:ro]
    mem_limit: ${CLICKHOUSE_MEMORY:-4g} # it sizes itself by this, and else by the whole machine
    # By name: the server that makes the database at the first start listens only on loopback, and then stops.
    healthcheck: { <<: *probe, test: [CMD, wget, -qO-, "http://clickhouse:8123/ping"] }
    depends_on: *with-secrets

  qdrant:
    <<: *server
    image: qdrant/qdrant:v1.21.0
    command:
      - sh
      - -ec
      - |
        QDRANT__SERVICE__API_KEY=$$(cat /secrets/password)
        export QDRANT__SERVICE__API_KEY
        exec ./entrypoint.sh
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: [qdrant:/qdrant/storage, store-secrets:/secrets:ro]
    healthcheck:
      <<: *probe
      test: # the image has no HTTP client
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/6333 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && head -1 <&3 | grep -q ' 200 '
    depends_on: *with-secrets

  storage:
    <<: *server
    image: chrislusf/seaweedfs:4.18
    # The master, the volume server and the filer ask for no key, so they listen only inside the container.
    # The loop makes the bucket.
    entrypoint:
      - sh
      - -ec
      - |
        AWS_SECRET_ACCESS_KEY=$$(cat /secrets/password)
        export AWS_SECRET_ACCESS_KEY
        until curl -fso /dev/null http://127.0.0.1:8888/buckets/adsteward/; do
          sleep 1
          curl -fso /dev/null -X POST http://127.0.0.1:8888/buckets/adsteward/ || true
        done &
        exec /entrypoint.sh server -ip=127.0.0.1 -volume.preStopSeconds=0 \
          -s3 -s3.ip.bind=0.0.0.0 -s3.iam=false -s3.port.iceberg=0
    init: true
    environment:
      AWS_ACCESS_KEY_ID: adsteward
      WEED_MASTER_VOLUME_GROWTH_COPY_1: 1 # else it wants room for seven volumes of 1 GiB at once
    volumes: [storage:/data, store-secrets:/secrets:ro]
    healthcheck:
      <<: *probe
      # Once it has a volume, it refuses writes for its first 15 seconds. So room is asked for twice: the first
      # request of all makes that volume.
      test:
        - CMD-SHELL
        - >-
          curl -fs http://127.0.0.1:8333/healthz
          && curl -fso /dev/null http://127.0.0.1:8888/buckets/adsteward/
          && curl -fs 'http://127.0.0.1:9333/dir/assign?collection=adsteward'
          && curl -fs 'http://127.0.0.1:9333/dir/assign?collection=adsteward'
    depends_on: *with-secrets

  # No service waits for those below, or stops without them.

  otel-collector:
    <<: *server
    image: adsteward-otel-collector:0.159.0
    build: { context: deploy/compose, dockerfile: otel-collector.Dockerfile }
    volumes: [./deploy/observability/otel-collector.yml:/etc/otelcol-contrib/config.yaml:ro]
    mem_limit: 512m
    healthcheck: { <<: *probe, test: [CMD, /bin/busybox, wget, -qO-, "http://127.0.0.1:13133/"] }

  jaeger:
    <<: *server
    image: jaegertracing/jaeger:2.19.0
    command: [--set=extensions.jaeger_storage.backends.some_storage.memory.max_traces=10000]
    environment:
      GOMEMLIMIT: 800MiB
    mem_limit: 1g
    healthcheck: { <<: *probe, test: [CMD, wget, -qO-, "http://127.0.0.1:13133/status"] }

  prometheus:
    <<: *server
    image: prom/prometheus:v3.13.1
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
      - --storage.tsdb.retention.size=5GB
    volumes:
      - ./deploy/observability/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/observability/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    mem_limit: 1g
    healthcheck: { <<: *probe, test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"] }

  grafana:
    <<: *server
    image: grafana/grafana:13.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/password
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    ports: ["127.0.0.1:8083:3000"]
    volumes:
      - ./deploy/observability/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/observability/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/observability/grafana/dashboards:/var/lib/grafana/dashboards:ro
      - grafana:/var/lib/grafana
      - grafana-secrets:/secrets:ro
    mem_limit: 1g
    healthcheck: { <<: *probe, test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"] }
    depends_on: *with-secrets

volumes:
  service-secrets:
  store-secrets:
  grafana-secrets:
  files:
  models:
  postgres:
  redis:
  kafka:
  clickhouse:
  qdrant:
  storage:
  prometheus:
  grafana:
