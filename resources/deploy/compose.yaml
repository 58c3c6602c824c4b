services:
  replica:
    image: {{image}}
    user: "1000:1000"
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: {{stopSeconds}}s
    labels: {envstudio.deployment: "{{name}}"}
    environment:
{{#variables}}
      {{key}}: {{value}}
{{/variables}}
{{#secrets}}
      {{key}}: {{reference}}
{{/secrets}}
    deploy:
      replicas: {{replicas}}
      resources:
        limits: {cpus: "{{cpus}}", memory: {{mebibytes}}M}

  proxy:
    image: {{proxyImage}}
    command: [haproxy, -W, -db, -f, /usr/local/etc/haproxy/haproxy.cfg]
    user: "1000:1000"
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    read_only: true
    restart: unless-stopped
    stop_signal: SIGUSR1
    stop_grace_period: {{stopSeconds}}s
    ports: [{{published}}]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
{{#hasToken}}
    environment:
      ENVSTUDIO_SERVER_TOKEN: "${ENVSTUDIO_SERVER_TOKEN:?is not set}"
{{/hasToken}}
    # The second label has the proxy made anew when its file changes.
    labels: {envstudio.deployment: "{{name}}", envstudio.proxy: "{{proxyMark}}"}
