spec_version: 1
name: "template_name"
type: space
runtime: fastapi
app: reasoning_gym_server:app

variables:
  REASONING_GYM_DATASET: "template_name"
  # Some generators iterate over sets, whose order would otherwise differ from one process to the next.
  PYTHONHASHSEED: 0

reward_range: [0.0, 1.0]

envstudio:
  success: {final_reward: 1.0}
