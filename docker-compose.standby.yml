# The lab with a standby, three NATS servers that sync each write, and TLS and a secret on each link:
#
#     deploy/make-secrets secrets
#     docker-compose --env-file secrets/env -f docker-compose.yml -f docker-compose.standby.yml up -d

x-tls: &tls ${SECRETS:?give --env-file the file that deploy/make-secrets makes}/tls:/tls:ro

x-secure: &secure
  environment: &environment
    DRAMATURG_BUS: tls://dramaturg:${NATS_PASSWORD:?}@nats:4222,tls://nats2:4222,tls://nats3:4222
    DRAMATURG_TOKEN: ${DRAMATURG_TOKEN:?}
    DRAMATURG_TLS_CERT: /tls/cert.pem
    DRAMATURG_TLS_KEY: /tls/key.pem
    SSL_CERT_FILE: /tls/ca.pem
  volumes: [*tls]

x-engine: &engine
  <<: *environment
  DRAMATURG_STANDBY: "true"
  DRAMATURG_COPIES: "3"

x-nats: &nats
  image: ${NATS_IMAGE:-nats:2.11-alpine}
  user: "65534:65534"
  restart: unless-stopped
  environment:
    NATS_PASSWORD: ${NATS_PASSWORD:?}
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz?js-server-only=true"]
    interval: 3s
    timeout: 3s
    retries: 5
    start_period: 30s

services:
  story:
    environment: *engine
    volumes: [*tls]
    depends_on: [nats2, nats3]

  standby:
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        RUST_IMAGE: ${RUST_IMAGE:-rust:1.95-slim-bookworm}
        BASE_IMAGE: ${BASE_IMAGE:-debian:bookworm-slim}
    command: [serve, story, /show]
    restart: unless-stopped
    environment:
      <<: *engine
      DRAMATURG_OPERATOR_TOKEN: ${DRAMATURG_OPERATOR_TOKEN:-}
      DRAMATURG_VIEWER_TOKEN: ${DRAMATURG_VIEWER_TOKEN:-}
      DRAMATURG_KEEP_BYTES: ${KEEP_BYTES:-1GiB}
      OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
      OTEL_EXPORTER_OTLP_PROTOCOL: http/protobuf
      OTEL_SDK_DISABLED: ${OTEL_SDK_DISABLED:-false}
    ports: ["127.0.0.1:${STANDBY_PORT:-7701}:7700"]
    volumes:
      - *tls
      - ${SHOW:-./examples/training}:/show:ro
      - journal2:/var/lib/dramaturg
    depends_on: [nats, nats2, nats3, bridge, ape, mediator, causal]

  bridge: *secure
  console: *secure
  ape: *secure
  planner: *secure
  mediator: *secure
  qualitative: *secure
  causal: *secure

  nats:
    environment:
      NATS_PASSWORD: ${NATS_PASSWORD:?}
    command: [--config, /etc/venue/cluster.conf, --store_dir, /var/tmp, --name, nats]
    volumes: [*tls, "./deploy/nats:/etc/venue:ro"]
    # Compose would otherwise wait for this one to be healthy before it started the others.
    depends_on: [nats2, nats3]

  nats2:
    <<: *nats
    command: [--config, /etc/venue/cluster.conf, --store_dir, /var/tmp, --name, nats2]
    volumes: [*tls, "./deploy/nats:/etc/venue:ro", "jetstream2:/var/tmp"]

  nats3:
    <<: *nats
    command: [--config, /etc/venue/cluster.conf, --store_dir, /var/tmp, --name, nats3]
    volumes: [*tls, "./deploy/nats:/etc/venue:ro", "jetstream3:/var/tmp"]

  prometheus:
    volumes: [*tls, "./deploy/prometheus/standby.yml:/etc/prometheus/prometheus.yml:ro"]

volumes:
  jetstream2:
  jetstream3:
  journal2:
