services:
  # Changed replicas get the next number, and start beside these.
  {{service}}:
    image: {{image}}
    networks:
      default: {aliases: [replica]}
    user: "1000:1000"
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: {{stopSeconds}}s
    labels: {envstudio.deployment: "{{name}}", envstudio.mark: "{{replicaMark}}"}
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
    # Its port is closed while it waits for sessions, so it does not.
    stop_signal: SIGTERM
    ports: [{{published}}]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
{{#hasToken}}
    environment:
      ENVSTUDIO_SERVER_TOKEN: "${ENVSTUDIO_SERVER_TOKEN:?is not set}"
{{/hasToken}}
    # The last label has the proxy made anew when its file changes.
    labels: {envstudio.deployment: "{{name}}", envstudio.mark: "{{backendMark}}", envstudio.file: "{{fileMark}}"}
