spec_version: 1
name: "template_name"
version: "0.1.0"
# insert: manifest
type: space
port: 8000
# insert: runtime

# Read by "openenv validate". The range should cover every reward.
validation:
  reward:
    # insert: reward-range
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
