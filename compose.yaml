# The site, PostgreSQL, and Caddy for https. It needs a file named .env beside it, holding
# BATTLESHIP_HOST (the site's host name) and POSTGRES_PASSWORD: see docs/deploying.md.
name: battleship

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Unlike the default, it rotates.

services:
  site:
    <<: *service
    build: .
    environment:
      BATTLESHIP_PUBLIC_URL: https://${BATTLESHIP_HOST:?put the host name in .env}
      # No port is published, so only the containers here can be its peers.
      BATTLESHIP_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      DATABASE_URL: postgres://battleship@database/battleship
      PGPASSWORD: ${POSTGRES_PASSWORD:?put a long random password in .env}
    volumes:
      - site:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    <<: *service
    image: postgres:17.6-bookworm
    environment:
      POSTGRES_USER: battleship
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a long random password in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, battleship]
      interval: 5s
      retries: 20

  proxy:
    <<: *service
    image: caddy:2.10.2
    environment:
      BATTLESHIP_HOST: ${BATTLESHIP_HOST:?put the host name in .env}
      BATTLESHIP_UPSTREAM: site:8000
    ports:
      - "80:80"
      - "443:443"
      - "443:443/udp" # HTTP/3, which Caddy offers to browsers.
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

networks:
  default:
    # Without it, Docker relays IPv6 visitors from one address of its own, and they would all share
    # one allowance of wrong guesses. It needs Docker 27 or newer.
    enable_ipv6: true

volumes:
  site:
  database:
  certificates:
