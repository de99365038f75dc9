# From the repository's root: docker build -f docker/Dockerfile -t faultbot .
FROM python:3.14-slim-trixie AS build

# "[train]" adds torch, for training and for a model server on a GPU.
ARG EXTRAS=""
WORKDIR /source
COPY . .
RUN python -m venv /opt/faultbot && /opt/faultbot/bin/pip install --no-cache-dir ".${EXTRAS}"

FROM python:3.14-slim-trixie

RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data faultbot \
    && install -d -o faultbot -g faultbot -m 700 /data
COPY --from=build /opt/faultbot /opt/faultbot
COPY docker/healthy.py /opt/healthy.py

# Caches go to the volume too, so that the rest of the file system can be read-only.
ENV PATH="/opt/faultbot/bin:${PATH}" \
    FAULTBOT_HOME=/data \
    XDG_CACHE_HOME=/data/.cache \
    MPLCONFIGDIR=/data/.cache/matplotlib \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 5005

# The first start after an upgrade rebuilds the graph, which takes minutes for a large log.
HEALTHCHECK --interval=15s --timeout=10s --start-period=15m CMD ["python", "/opt/healthy.py", "http://127.0.0.1:5005/health"]
ENTRYPOINT ["faultbot"]
CMD ["serve", "--host", "0.0.0.0"]
