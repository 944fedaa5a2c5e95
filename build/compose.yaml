# Two instances on one Postgres. They share a volume as their store, unless ONIONSKIN_STORE names a bucket.
#
#   export ONIONSKIN_TOKEN=$(openssl rand -hex 20) POSTGRES_PASSWORD=$(openssl rand -hex 20)
#   docker compose -f build/compose.yaml up --build
name: onionskin

x-store: &store
  ONIONSKIN_STORE: ${ONIONSKIN_STORE:-/data/store}
  ONIONSKIN_S3_ENDPOINT:
  AWS_REGION:
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:

services:
  server:
    image: onionskin
    build: {context: .., dockerfile: build/Dockerfile}
    deploy: {replicas: 2}
    ports: ["127.0.0.1:7480-7481:7480"]
    environment:
      <<: *store
      ONIONSKIN_TOKEN: ${ONIONSKIN_TOKEN:?set an admin token of 16 characters or more}
      ONIONSKIN_DATABASE: postgres://onionskin@database/onionskin
      PGPASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}
      ONIONSKIN_URL:
      ONIONSKIN_STORIES_URL:
      GITHUB_TOKEN:
    volumes: ["data:/data"]
    # The browser's own sandbox needs user namespaces, which Docker's default profile refuses.
    security_opt: ["seccomp=unconfined"]
    shm_size: 1gb
    stop_grace_period: 10m
    restart: unless-stopped
    depends_on:
      database: {condition: service_healthy}
    healthcheck:
      test: ["CMD", "curl", "-fsS", "http://127.0.0.1:7480/readyz"]
      interval: 10s

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: onionskin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "onionskin"]
      interval: 2s
      retries: 30

  # Compose has no cron. This removes what is old, and rebuilds the indexes, every hour.
  indexer:
    image: onionskin
    pull_policy: never
    command: ["sh", "-c", "while true; do indexer --gc; sleep 3600; done"]
    environment: *store
    volumes: ["data:/data"]
    restart: unless-stopped
    depends_on:
      server: {condition: service_healthy}

volumes:
  data:
  database:
