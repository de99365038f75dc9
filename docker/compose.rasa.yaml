# Adds a Rasa server. It has no password, so only the bot can reach it.
services:
  bot:
    environment:
      FAULTBOT_RASA__URL: http://rasa:5007
    networks: [default, rasa]
    depends_on:
      rasa: {condition: service_healthy}

  rasa:
    image: faultbot-rasa
    pull_policy: never
    build:
      context: ..
      dockerfile: docker/Dockerfile.rasa
    networks: [rasa]
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

networks:
  rasa:
    internal: true
