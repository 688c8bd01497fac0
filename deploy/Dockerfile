# One image for every service. The context is the repository's root.

ARG RUST_IMAGE=rust:1.95-slim-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${RUST_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /built --target-dir /tmp/target && rm -rf /tmp/target

FROM ${BASE_IMAGE}
RUN mkdir -p /var/lib/dramaturg && chown 10001:10001 /var/lib/dramaturg
COPY deploy/healthy /usr/local/bin/
COPY --from=build /built/bin/dramaturg /usr/local/bin/
USER 10001:10001
# Each show has a journal of its own in /var/lib/dramaturg.
ENV DRAMATURG_LISTEN=0.0.0.0:7700 HOME=/tmp XDG_STATE_HOME=/var/lib
EXPOSE 7700
HEALTHCHECK --interval=3s --timeout=3s --retries=5 --start-period=30s CMD ["bash", "/usr/local/bin/healthy"]
ENTRYPOINT ["dramaturg"]
