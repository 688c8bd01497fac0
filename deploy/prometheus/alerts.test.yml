# For `promtool test rules`. Each case says which alerts are firing after six minutes.
rule_files: [alerts.yml]
evaluation_interval: 10s

tests:
  # A well show, which has had a hiccup.
  - interval: 10s
    input_series:
      - {series: 'up{job="story",instance="a"}', values: 1x40}
      - {series: 'dramaturg_leader{instance="a"}', values: 1x40}
      - {series: 'dramaturg_leader{instance="b"}', values: 0x40}
      - {series: 'dramaturg_standby_ready{instance="a"}', values: 0x40}
      - {series: 'dramaturg_standby_ready{instance="b"}', values: 1x40}
      - {series: 'dramaturg_journal_alarm', values: 0x10 1 0x30}
      - {series: 'dramaturg_takeovers_total', values: 3x40}
      - {series: 'dramaturg_standby_diverged_total', values: 0x40}
      - {series: 'dramaturg_slipped_ticks_total', values: 0x20 60x20}
      - {series: 'dramaturg_requests_total{service="los",outcome="ok"}', values: 0+100x40}
      - {series: 'dramaturg_requests_total{service="los",outcome="timeout"}', values: 0+1x40}
      - {series: 'dramaturg_devices{state="offline"}', values: 0x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []

  # The leader has died, and its standby has gone on alone.
  - interval: 10s
    input_series:
      - {series: 'up{job="story",instance="a"}', values: 1x20 0x20}
      - {series: 'up{job="story",instance="b"}', values: 1x40}
      - {series: 'dramaturg_leader{instance="b"}', values: 0x20 1x20}
      - {series: 'dramaturg_standby_ready{instance="b"}', values: 1x20 0x20}
      - {series: 'dramaturg_takeovers_total{instance="b"}', values: 0x20 1x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="NoStandby"}', value: 1}
          - {labels: '{alertname="TookOver"}', value: 1}

  # The broker has gone.
  - interval: 10s
    input_series:
      - {series: 'up{job="story"}', values: 1x40}
      - {series: 'dramaturg_leader', values: 1x20 0x20}
      - {series: 'dramaturg_journal_alarm', values: 0x20 1x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="JournalFailing"}', value: 1}
          - {labels: '{alertname="NoLeader"}', value: 1}

  # The engine and the bridge have gone.
  - interval: 10s
    input_series:
      - {series: 'up{job="story"}', values: 1x20 stale}
      - {series: 'dramaturg_devices{state="offline"}', values: 0x20 stale}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="BridgeGone"}', value: 1}
          - {labels: '{alertname="NoEngine"}', value: 1}

  # It runs, but badly.
  - interval: 10s
    input_series:
      - {series: 'up{job="story"}', values: 1x40}
      - {series: 'dramaturg_standby_diverged_total', values: 0x20 1x20}
      - {series: 'dramaturg_slipped_ticks_total', values: 0+60x40}
      - {series: 'dramaturg_requests_total{service="los",outcome="ok"}', values: 0+10x40}
      - {series: 'dramaturg_requests_total{service="los",outcome="timeout"}', values: 0+5x40}
      - {series: 'dramaturg_devices{state="offline"}', values: 1x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="ClockSlipping"}', value: 1}
          - {labels: '{alertname="DeviceOffline"}', value: 1}
          - {labels: '{alertname="RequestsFailing"}', value: 1}
          - {labels: '{alertname="StandbyDiffers"}', value: 1}
