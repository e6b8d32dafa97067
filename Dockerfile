FROM node:22.22.2-bookworm-slim AS node

# The Python that the tests run on. The lock has its wheels for both x86-64 and Arm, and there is no compiler here.
FROM python:3.11.15-slim-bookworm AS build
COPY --from=node /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin
RUN pip install --no-cache-dir uv==0.14.0 && uv venv /opt/adsteward
WORKDIR /src
COPY requirements.lock .
RUN uv pip install --python /opt/adsteward --compile-bytecode --only-binary :all: --require-hashes -r requirements.lock
COPY . .
RUN uv pip install --python /opt/adsteward --compile-bytecode --no-deps .

FROM python:3.11.15-slim-bookworm
COPY --from=build /opt/adsteward /opt/adsteward
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 10001 adsteward \
    && install -d -o adsteward /home/adsteward/.cache /var/lib/adsteward/files \
        /secrets/services /secrets/stores /secrets/grafana
# By number, so that Kubernetes can tell that it is not root.
USER 10001
# By default glibc gives each thread an arena, and seldom returns their memory.
ENV PATH=/opt/adsteward/bin:$PATH MALLOC_ARENA_MAX=2
# It tells `adsteward doctor` that 127.0.0.1 is not the host's.
ENV container=oci
EXPOSE 8081
HEALTHCHECK --interval=10s --start-period=3m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8081/readyz', timeout=5)"]
ENTRYPOINT ["adsteward", "serve", "--host", "0.0.0.0"]
