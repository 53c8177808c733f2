# Settings of `archgrid server`. Each key is one of its options: see `man archgrid-server`.
# After a change: systemctl restart archgrid-server

data: /var/lib/archgrid-server
listen: 0.0.0.0:8443

# The service makes a self-signed pair here at its first start. To use your own, name those files instead;
# the user archgrid-server must be able to read them. A renewed pair is picked up without a restart.
tls-certificate: /var/lib/archgrid-server/tls/certificate.pem
tls-key: /var/lib/archgrid-server/tls/key.pem

# Behind a proxy that does the TLS, remove the two keys above, listen on 127.0.0.1:8080, and set these:
# public-url: https://lab.example.org/archgrid
# trusted-proxy: 127.0.0.1

# Only tokens can read a new project, until `archgrid project public ID`.
private-projects: on

# For GitHub Actions, polling and schedules: see github.md in the manual. These need public-url too.
# repositories: /etc/archgrid/repositories.yml
# github-token-file: /var/lib/archgrid-server/github-token

# For mail: see notices.md in the manual. `archgrid notify` sends a trial.
# notify: mailto:admin@lab.example.org
# mail-from: archgrid@lab.example.org
# smtp-url: smtp://mail.example.org:587
# smtp-user: archgrid
# smtp-password-file: /var/lib/archgrid-server/smtp-password

# The files that cells keep. The oldest go first.
output-disk: 20G
keep-outputs: 30d

# The most disk for builds on their way from one host to another.
artifact-disk: 20G

# Tags and each combination's latest result are always kept. 0 keeps everything.
keep-logs-days: 90
keep-runs-days: 730
