# One process on SQLite. Settings come from .env. See docs/deploy.md.
name: moodring

services:
  moodring:
    build: .
    env_file: .env
    environment:
      MOODRING_DATA_DIR: /data
      # Inside the container. Only the host's loopback is published.
      MOODRING_ADMIN_HOST: 0.0.0.0
      MOODRING_ADMIN_PORT: "8001"
    ports:
      - 127.0.0.1:8001:8001
    volumes:
      - data:/data
      - cache:/cache
    extra_hosts:
      - host.docker.internal:host-gateway
    restart: unless-stopped
    stop_grace_period: 20s
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
  cache:
