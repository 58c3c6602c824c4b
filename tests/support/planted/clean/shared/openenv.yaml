spec_version: 1
name: vault
type: space
runtime: fastapi
app: vault.server.app:app
port: 8000

envstudio:
  secret: [answer]

validation:
  reward:
    range: [0.0, 1.0]
    floor_margin: 0.1
  resources:
    cpu: 1.0
    memory_mb: 1024
    disk_mb: 1024
    episode_timeout_s: 60.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [game]
