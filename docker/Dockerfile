# From the repository's root: docker build -f docker/Dockerfile --target server .   (or --target agent)
FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN scripts/package

FROM debian:12-slim AS base
RUN --mount=from=build,source=/source/build/packages,target=/packages \
    apt-get update && apt-get install -y --no-install-recommends /packages/*.deb && rm -rf /var/lib/apt/lists/*

FROM base AS server
USER archgrid-server
VOLUME /var/lib/archgrid-server
EXPOSE 8443
# CERTIFICATE_NAMES lists the names under which others reach the server.
CMD ["sh", "-c", "archgrid-make-certificate /var/lib/archgrid-server/tls $CERTIFICATE_NAMES && exec archgrid server --config /etc/archgrid/server.yml"]

FROM base AS agent
RUN apt-get update && apt-get install -y --no-install-recommends ccache cmake g++ git-lfs libgtest-dev make ninja-build python3-pip \
    && rm -rf /var/lib/apt/lists/*
# The toolkits go to /opt/archgrid, outside the volume.
ENV XDG_DATA_HOME=/opt NVIDIA_DRIVER_CAPABILITIES=compute,utility
RUN archgrid toolkit install 12.8 && archgrid toolkit install 13 && rm -rf /opt/archgrid/toolkits/.downloads /root/.cache
USER archgrid-agent
VOLUME /var/lib/archgrid-agent
CMD ["archgrid", "agent", "--config", "/etc/archgrid/agent.yml"]
