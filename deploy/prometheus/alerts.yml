# The story engines must be scraped as the job `story`. alerts.test.yml tries each rule.
groups:
  - name: dramaturg
    rules:
      - alert: NoEngine
        expr: absent(up{job="story"} == 1)
        for: 15s
        labels: {severity: page}
        annotations:
          summary: No story engine answers.

      - alert: NoLeader
        expr: max(dramaturg_leader) == 0
        for: 15s
        labels: {severity: page}
        annotations:
          summary: No engine leads, so the show stands still. Look at NATS.

      - alert: JournalFailing
        expr: dramaturg_journal_alarm == 1
        for: 15s
        labels: {severity: page}
        annotations:
          summary: The journal cannot be written.

      - alert: NoStandby
        expr: max(dramaturg_standby_ready) == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: No standby is ready to take over.

      - alert: TookOver
        expr: increase(dramaturg_takeovers_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A standby has taken over. Find out what befell the leader.

      - alert: StandbyDiffers
        expr: increase(dramaturg_standby_diverged_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A standby came to another state than its leader. Are they the same release?

      - alert: ClockSlipping
        expr: increase(dramaturg_slipped_ticks_total[1m]) > 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: The engine cannot keep up with the show.

      - alert: RequestsFailing
        expr: >-
          sum by (service) (rate(dramaturg_requests_total{outcome!="ok"}[1m]))
          / sum by (service) (rate(dramaturg_requests_total[1m])) > 0.1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of the requests to a service fail or time out.

      - alert: DeviceOffline
        expr: dramaturg_devices{state="offline"} > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: A bridge cannot reach one of its devices.

      - alert: BridgeGone
        expr: max(max_over_time(dramaturg_devices[1h])) unless max(dramaturg_devices)
        for: 15s
        labels: {severity: page}
        annotations:
          summary: No bridge answers, so nothing drives the devices.
