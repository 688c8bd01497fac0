global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: dramaturg
    authorization:
      credentials_file: /prometheus/token
    # Docker's DNS gives the address of every replica of a service.
    dns_sd_configs:
      - names: [story, bridge, console, ape, planner, mediator, qualitative, causal]
        type: A
        port: 7700
        refresh_interval: 5s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: job
