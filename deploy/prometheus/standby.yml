# For docker-compose.standby.yml: the same over TLS, with the standby as a second story engine.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: dramaturg
    scheme: https
    tls_config:
      ca_file: /tls/ca.pem
      # Replicas are found by their addresses, and all have one certificate.
      server_name: story
    authorization:
      credentials_file: /prometheus/token
    # Docker's DNS gives the address of every replica of a service.
    dns_sd_configs:
      - names: [story, standby, bridge, console, ape, planner, mediator, qualitative, causal]
        type: A
        port: 7700
        refresh_interval: 5s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: job
      - source_labels: [job]
        regex: standby
        target_label: job
        replacement: story
