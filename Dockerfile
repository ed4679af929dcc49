FROM golang:1.26.6-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# dist reads the commit from .git and stamps it into the binary. The history
# itself, and any token in its configuration, stays out of the final image.
RUN GOFLAGS=-buildvcs=false go tool mage dist && rm -rf .git && chmod -R a+rwX /go/pkg

# Go stays, because each run builds its engine's adapter from frozen source.
FROM golang:1.26.6-bookworm
COPY --from=build /go/pkg /go/pkg
COPY --from=build /src /src
RUN chmod a+rwx /go/pkg && ln -s /src/dist/argonbench /usr/local/bin/argonbench
# The base image forbids a newer toolchain, which an engine's go.mod may ask for.
ENV GOCACHE=/tmp/go-build HOME=/tmp GOTOOLCHAIN=auto
WORKDIR /bench
ENTRYPOINT ["/src/docker/entrypoint.sh"]
CMD ["help"]
