spec_version: 1
name: "template_name"
version: "0.1.0"
description: Reach the goal and keep clear of the hazards.
type: space
runtime: envhost
port: 8000

envstudio:
  format: 1
  kind: grid

# Read by "openenv validate". The range should cover the rewards in level.yaml.
validation:
  reward:
    range: [-1.0, 1.0]
    floor_margin: 0.1
  resources:
    cpu: 1.0
    memory_mb: 256
    disk_mb: 256
    episode_timeout_s: 60.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [grid]
