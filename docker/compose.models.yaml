# Adds the model server. Choose one profile: cpu or gpu.
x-model-server: &model-server
  pull_policy: never
  environment:
    FAULTBOT_MODEL_SERVER__TOKEN: ${MODEL_SERVER_TOKEN:?make docker/.env as docs/deploy.md shows}
    FAULTBOT_LOG__FORMAT: ${FAULTBOT_LOG__FORMAT:-json}
    XDG_CACHE_HOME: /tmp
  volumes:
    - data:/data:ro
  networks:
    models:
      aliases: [model-server]
  healthcheck:
    test: [CMD, python, /opt/healthy.py, "http://127.0.0.1:5006/health"]
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  bot:
    environment:
      FAULTBOT_MODEL_SERVER__URL: http://model-server:5006
      FAULTBOT_MODEL_SERVER__TOKEN: ${MODEL_SERVER_TOKEN:?make docker/.env as docs/deploy.md shows}
    networks: [default, models]

  models-cpu:
    <<: *model-server
    profiles: [cpu]
    image: faultbot-models-cpu
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [model-server, --host, 0.0.0.0, --device, cpu]

  models-gpu:
    <<: *model-server
    profiles: [gpu]
    image: faultbot-models-gpu
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        EXTRAS: "[train]"
    command: [model-server, --host, 0.0.0.0, --device, cuda]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

networks:
  models:
    internal: true
