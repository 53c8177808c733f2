# Settings of `archgrid agent`. Each key is one of its options: see `man archgrid-agent`.
# After a change: systemctl restart archgrid-agent

# `sudo archgrid join` leaves the server's address and this host's credential here.
data: /var/lib/archgrid-agent
wait-for-join: on

# Whose code may run here, beside the bundled suites.
allow-repo:
  # - github.com/my-lab/*

# How git may fetch it. Add ssh for a deploy key, or file for folders on this machine.
allow-transport: [https]

# For private repositories: a file that only archgrid-agent can read, with a line "HOST TOKEN" for each host.
# git-credentials: /var/lib/archgrid-agent/git-credentials

# What this machine lends. By default: every card and every core.
# card: [0]
# cores: 8
# build-ahead: 0
disk: 100G

# Whether tests may run on a card that another program is using. If not, they wait for as long as card-wait.
share-cards: off
card-wait: 3h

# Steps see the system and their toolkit read-only, their own folder, and their own cards.
isolation: on

# Which steps reach the network: on, off, or trusted, which leaves out forks.
network: trusted

# Whether commits from forks may run, if a trigger asks for it.
allow-forks: off

# Whose builds from other hosts are tested here: off, projects, or all, which adds the bundled suites.
carried-builds: projects

# The registries or images in which cells may run. The runtime needs some set-up: see docs/environments.md.
# allow-image: [nvidia/cuda, ghcr.io/my-lab/*]

# More that steps may read. That includes forks.
# share: [/srv/test-data]

# Variables for trusted steps. Set them in /etc/archgrid/agent.env, as NAME=value. Secrets are masked in logs.
# pass-env: [PIP_INDEX_URL]
# secret: [DATA_TOKEN]
