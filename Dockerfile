ARG BUILDER_IMAGE=golang:1.26

# The builder runs natively and cross-compiles, so no platform needs emulation.
FROM --platform=$BUILDPLATFORM $BUILDER_IMAGE AS builder
ARG TARGETARCH
ARG VERSION=v0.0.0-dev
WORKDIR /src
COPY go.mod go.sum ./
COPY api api
COPY cmd/manager cmd/manager
COPY internal internal
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -o /manager \
    -ldflags "-s -w -X github.com/reviewbudget/reviewbudget/internal/version.stamp=$VERSION" ./cmd/manager

FROM scratch
ARG VERSION=v0.0.0-dev
LABEL org.opencontainers.image.title=reviewbudget \
      org.opencontainers.image.licenses=Apache-2.0 \
      org.opencontainers.image.version=$VERSION
COPY --from=builder /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=builder /manager /manager
USER 65532:65532
ENTRYPOINT ["/manager"]
