# `make up` writes the two secrets to .env and starts this.
name: relmap

x-relmap: &relmap
  restart: unless-stopped
  init: true
  logging: &rotated {driver: local}
  env_file: [{path: .env, required: false}]  # further RELMAP_* settings
  environment:
    RELMAP_API_KEY: ${RELMAP_API_KEY:?make up writes one to .env}
    RELMAP_DATABASE_URL: postgresql://relmap:${POSTGRES_PASSWORD:?make up writes one to .env}@postgres:5432/relmap
    RELMAP_BROKER_URL: redis://redis:6379/0
    RELMAP_EXTRACTOR_URL: http://extractor:8001
    RELMAP_CLUSTERER_URL: http://clusterer:8002
    RELMAP_EVALUATOR_URL: http://evaluator:8003
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-check: &check
  interval: 5s
  timeout: 10s
  retries: 3
  start_period: 60s

x-worker: &worker
  <<: *relmap
  stop_grace_period: 30s
  healthcheck:
    <<: *check
    # A worker touches this file for as long as it can look for tasks.
    test: ["CMD-SHELL", "find \"$$RELMAP_DATA_DIR/worker-alive\" -mmin -1 | grep -q ."]

services:
  extractor:
    <<: *relmap
    build: &extractor
      target: extractor
      args:
        STANZA: ${STANZA:-}
    command: [relmap, serve, extractor, --host, 0.0.0.0, --port, "8001"]
    ports: ["127.0.0.1:8001:8001"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8001/ready')"]

  clusterer:
    <<: *relmap
    build: {target: clusterer}
    command: [relmap, serve, clusterer, --host, 0.0.0.0, --port, "8002"]
    ports: ["127.0.0.1:8002:8002"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8002/ready')"]

  evaluator:
    <<: *relmap
    build: {target: evaluator}
    command: [relmap, serve, evaluator, --host, 0.0.0.0, --port, "8003"]
    ports: ["127.0.0.1:8003:8003"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8003/ready')"]

  extractor-worker:
    <<: *worker
    build: *extractor
    command: [relmap, worker, extractor]

  # A clustering or an evaluation is one task, so a second process lets a small one pass a large one.
  clusterer-worker:
    <<: *worker
    build: {target: clusterer}
    command: [relmap, worker, clusterer, --processes, "2"]

  evaluator-worker:
    <<: *worker
    build: {target: evaluator}
    command: [relmap, worker, evaluator, --processes, "2"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    logging: *rotated
    shm_size: 256mb
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: relmap
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make up writes one to .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, relmap]

  redis:
    image: redis:7
    restart: unless-stopped
    logging: *rotated
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, ping]

volumes:
  postgres:
  redis:
