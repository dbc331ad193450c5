# Put POSTGRES_PASSWORD in a file named .env, then: docker compose up -d
x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://lab:${POSTGRES_PASSWORD:?set it in .env, in letters and digits}@postgres:5432/lab
    REDIS_URL: redis://redis:6379/0
    SIMLAB_PUBLIC_URL: ${SIMLAB_PUBLIC_URL:-}
    SIMLAB_LABELS_CREATOR: ${SIMLAB_LABELS_CREATOR:-}
    SIMLAB_LABELS_LICENCE: ${SIMLAB_LABELS_LICENCE:-}
    TMDB_TOKEN: ${TMDB_TOKEN:-}
    OMDB_KEY: ${OMDB_KEY:-}
    SIMLAB_JUDGE_URL: ${SIMLAB_JUDGE_URL:-}
    SIMLAB_JUDGE_MODEL: ${SIMLAB_JUDGE_MODEL:-}
    SIMLAB_JUDGE_KEY: ${SIMLAB_JUDGE_KEY:-}
    TMDB_BASE_URL: ${TMDB_BASE_URL:-}
    OMDB_BASE_URL: ${OMDB_BASE_URL:-}
    MOVIELENS_BASE_URL: ${MOVIELENS_BASE_URL:-}
  volumes:
    - data:/data

x-checked: &checked
  interval: 15s
  timeout: 15s
  retries: 5
  start_period: 2m

services:
  web:
    <<: *app
    command: [similarity-lab, serve, --host, 0.0.0.0, --port, "${SIMLAB_PORT:-8000}", --workers, "2"]
    # Reachable from this machine only: an HTTPS proxy makes it public.
    ports:
      - 127.0.0.1:${SIMLAB_PORT:-8000}:${SIMLAB_PORT:-8000}
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *checked
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:${SIMLAB_PORT:-8000}/healthz')

  worker:
    <<: *app
    command: [similarity-lab, worker]
    depends_on:
      # The web service migrates the database.
      web: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      <<: *checked
      # A worker that is connected to its broker touches this file every few seconds.
      test: find "$$SIMLAB_DATA_DIR/worker-alive" -mmin -1 | grep -q .

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: lab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *checked
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lab]

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, ping]

volumes:
  data:
  postgres:
  redis:
