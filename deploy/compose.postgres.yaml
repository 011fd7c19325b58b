# PostgreSQL in place of SQLite:
#   docker compose -f compose.yaml -f deploy/compose.postgres.yaml up -d --build
# With `--profile replicas`, two more processes take Telegram's webhook, behind Caddy. See docs/deploy.md.

x-shared: &shared
  MOODRING_DATABASE_URL: postgresql://moodring:${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 16}@postgres/moodring
  MOODRING_TELEGRAM_WEBHOOK_HOST: 0.0.0.0
  MOODRING_TELEGRAM_WEBHOOK_PORT: "8002"

x-member: &member
  depends_on:
    postgres:
      condition: service_healthy
  networks:
    default:
      aliases:
        - webhooks

services:
  moodring:
    <<: *member
    environment: *shared

  replica:
    <<: *member
    profiles: [replicas]
    extends:
      file: compose.yaml
      service: moodring
    environment:
      <<: *shared
      # Discord and the dashboard stay with the first process.
      DISCORD_TOKEN: ""
      MOODRING_ADMIN_TOKEN: ""
    ports: !reset []
    deploy:
      replicas: 2

  caddy:
    profiles: [replicas]
    image: caddy:2
    environment:
      WEBHOOK_DOMAIN: ${WEBHOOK_DOMAIN:-}
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: moodring
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, moodring]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  certificates:
  postgres:
