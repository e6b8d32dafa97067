apiVersion: 1
providers:
  - name: adsteward
    folder: adsteward
    type: file
    options:
      path: /var/lib/grafana/dashboards
