# A server and an agent on one machine; docs/deployment.md says how to join them.
name: archgrid
services:
  server:
    build: {context: .., dockerfile: docker/Dockerfile, target: server}
    environment:
      CERTIFICATE_NAMES: server ${CERTIFICATE_NAMES:-}
    ports: ["8443:8443"]
    volumes:
      - server-data:/var/lib/archgrid-server
      - ../packaging/server.yml:/etc/archgrid/server.yml:ro
    restart: unless-stopped

  agent:
    build: {context: .., dockerfile: docker/Dockerfile, target: agent}
    init: true
    volumes:
      - agent-data:/var/lib/archgrid-agent
      - agent-work:/var/tmp
      # NVIDIA's runtime covers a part of /proc, and Linux then lets a sandbox have its own only if a whole one is
      # mounted somewhere. The agent's user cannot enter /root.
      - /proc:/root/host-proc
      - ../packaging/agent.yml:/etc/archgrid/agent.yml:ro
    # bubblewrap needs these to make the steps' sandbox, which keeps them from the agent's credential.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}
    stop_grace_period: 10m
    restart: unless-stopped

volumes:
  server-data:
  agent-data:
  agent-work:
