# Adds Neo4j and Redis. Only the bot can reach them.
services:
  bot:
    environment:
      FAULTBOT_NEO4J__URI: bolt://neo4j:7687
      FAULTBOT_NEO4J__PASSWORD: ${NEO4J_PASSWORD:?make docker/.env as docs/deploy.md shows}
      FAULTBOT_REDIS__URL: redis://:${REDIS_PASSWORD:?make docker/.env as docs/deploy.md shows}@redis:6379/0
    networks: [default, stores]
    depends_on:
      neo4j: {condition: service_healthy}
      redis: {condition: service_healthy}

  neo4j:
    image: neo4j:2026.10-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?make docker/.env as docs/deploy.md shows}
      NEO4J_server_http_enabled: "false"
      # So that a frozen server is noticed in seconds.
      NEO4J_server_bolt_connection__keep__alive: 2s
      NEO4J_server_bolt_connection__keep__alive__for__requests: ALL
      NEO4J_server_bolt_connection__keep__alive__streaming__scheduling__interval: 1s
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2G}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-1G}
    volumes:
      - neo4j:/data
    networks: [stores]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/7687"]
      interval: 10s
      start_period: 3m
    restart: unless-stopped
    stop_grace_period: 2m

  redis:
    image: redis:8
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?make docker/.env as docs/deploy.md shows}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?make docker/.env as docs/deploy.md shows}
    volumes:
      - redis:/data
    networks: [stores]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 10s
      start_period: 1m
    restart: unless-stopped

networks:
  stores:
    internal: true

volumes:
  neo4j:
  redis:
