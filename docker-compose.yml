# A lab on one machine: `docker-compose up`, and then `docker-compose up -d --scale ape=4`.
# docs/lab.md has the variables, and docker-compose.standby.yml makes it outlive a failure.

x-dramaturg: &dramaturg
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      RUST_IMAGE: ${RUST_IMAGE:-rust:1.95-slim-bookworm}
      BASE_IMAGE: ${BASE_IMAGE:-debian:bookworm-slim}
  environment: &environment
    DRAMATURG_BUS: nats://nats:4222
    DRAMATURG_TOKEN: ${DRAMATURG_TOKEN:-lab}
    DRAMATURG_OPERATOR_TOKEN: ${DRAMATURG_OPERATOR_TOKEN:-}
    DRAMATURG_VIEWER_TOKEN: ${DRAMATURG_VIEWER_TOKEN:-}
    DRAMATURG_KEEP_BYTES: ${KEEP_BYTES:-1GiB}
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
    OTEL_EXPORTER_OTLP_PROTOCOL: http/protobuf
    OTEL_SDK_DISABLED: ${OTEL_SDK_DISABLED:-false}
  restart: unless-stopped
  depends_on:
    nats:
      condition: service_healthy

x-often: &often
  interval: 3s
  timeout: 3s
  retries: 5
  start_period: 30s

services:
  story:
    <<: *dramaturg
    command: [serve, story, /show]
    ports: ["127.0.0.1:${STORY_PORT:-7700}:7700"]
    volumes:
      - ${SHOW:-./examples/training}:/show:ro
      - journal:/var/lib/dramaturg
    # Compose stops a service before those that it depends on, and a show needs them as it stops.
    depends_on: [nats, bridge, ape, mediator, causal]

  console:
    <<: *dramaturg
    command: [serve, console, /show]
    ports: ["127.0.0.1:${CONSOLE_PORT:-7780}:7700"]
    volumes:
      - ${SHOW:-./examples/training}:/show:ro

  ape:
    <<: *dramaturg
    command: [serve, ape]
    cpus: ${APE_CPUS:-0}
    # Each replica takes any free port: `docker-compose port ape 7700` says which.
    ports: ["127.0.0.1::7700"]

  bridge:
    <<: *dramaturg
    command: [serve, bridge, /show]
    environment:
      <<: *environment
      # The training exercise's. Loopback is the container's own.
      DRAMATURG_DEVICE_SENSORS_LISTEN: 0.0.0.0:9100
      DRAMATURG_DEVICE_HOUSE_HOST: ${LIGHTS:-127.0.0.1}
      DRAMATURG_DEVICE_BEACON_HOST: ${LIGHTS:-127.0.0.1}
      DRAMATURG_DEVICE_HAZER_HOST: ${LIGHTS:-127.0.0.1}
    ports: ["127.0.0.1:${BRIDGE_PORT:-9100}:9100/udp"]
    volumes:
      - ${SHOW:-./examples/training}:/show:ro

  planner:
    <<: *dramaturg
    command: [serve, planner]
    ports: ["127.0.0.1::7700"]

  mediator:
    <<: *dramaturg
    command: [serve, mediator]
    ports: ["127.0.0.1::7700"]

  qualitative:
    <<: *dramaturg
    command: [serve, qualitative]
    ports: ["127.0.0.1::7700"]

  causal:
    <<: *dramaturg
    command: [serve, causal]
    ports: ["127.0.0.1::7700"]

  nats:
    image: ${NATS_IMAGE:-nats:2.11-alpine}
    # The image runs as root, and /var/tmp is a folder of its own that any user can write to.
    user: "65534:65534"
    command: [--jetstream, --store_dir, /var/tmp, --http_port, "8222"]
    restart: unless-stopped
    ports: ["127.0.0.1:${NATS_PORT:-4222}:4222"]
    volumes:
      - jetstream:/var/tmp
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  jaeger:
    image: ${JAEGER_IMAGE:-jaegertracing/jaeger:2.10.0}
    user: "10001"
    restart: unless-stopped
    ports: ["127.0.0.1:${JAEGER_PORT:-16686}:16686"]
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:16686/api/services"]

  prometheus:
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    user: "65534:65534"
    # Its configuration cannot name a variable, so the token goes through a file.
    entrypoint: [/bin/sh, -c]
    command:
      - >-
        printf %s "$$DRAMATURG_TOKEN" >/prometheus/token &&
        exec prometheus --config.file=/etc/prometheus/prometheus.yml --storage.tsdb.path=/prometheus
    environment:
      DRAMATURG_TOKEN: ${DRAMATURG_TOKEN:-lab}
    restart: unless-stopped
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./deploy/prometheus/lab.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

volumes:
  jetstream:
  journal:
  metrics:
