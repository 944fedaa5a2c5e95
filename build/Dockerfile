# From the root of the checkout: docker build -f build/Dockerfile -t onionskin .
FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build

FROM debian:bookworm-slim
# The browser and the fonts decide the pixels. Build the image once, and run every instance from it.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell curl fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 onionskin \
    && install -d -o onionskin /data
COPY --from=build /src/build/bin/onionskin /src/build/bin/indexer /usr/local/bin/
USER 1000
WORKDIR /data
VOLUME /data
ENV ONIONSKIN_ADDR=:7480
EXPOSE 7480
# tini reaps what is left of a browser that crashed.
ENTRYPOINT ["tini", "--"]
CMD ["onionskin", "serve"]
