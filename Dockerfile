FROM python:3.11.14-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/battleship \
    && /opt/battleship/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11.14-slim-bookworm
RUN useradd --uid 10001 --no-create-home --home-dir /data battleship \
    && install --directory --owner battleship --mode 700 /data
COPY --from=build /opt/battleship /opt/battleship
ENV PATH=/opt/battleship/bin:$PATH BATTLESHIP_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
# No shell stands between: SIGTERM reaches the server, which answers waiting phones and then stops.
ENTRYPOINT ["battleship"]
CMD ["serve", "--host", "0.0.0.0"]
