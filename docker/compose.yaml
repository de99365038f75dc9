# The bot alone, on SQLite. The other compose files add to this one: see docs/deploy.md.
name: faultbot

services:
  bot:
    image: faultbot
    pull_policy: never
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        EXTRAS: ${EXTRAS:-}
    env_file:
      - path: .env  # any other FAULTBOT_* setting
        required: false
    environment:
      FAULTBOT_TOKEN: ${FAULTBOT_TOKEN:?make docker/.env as docs/deploy.md shows}
      # A container's own clock is UTC, which would shift "today" and every reading.
      FAULTBOT_TIMEZONE: ${FAULTBOT_TIMEZONE:?set the time zone of the site in docker/.env, such as Asia/Shanghai}
      FAULTBOT_LOG__FORMAT: ${FAULTBOT_LOG__FORMAT:-json}
    ports:
      - ${PUBLISH:-127.0.0.1:5005}:5005
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 45s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
