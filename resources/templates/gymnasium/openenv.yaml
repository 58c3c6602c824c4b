spec_version: 1
name: "template_name"
version: "0.1.0"
description: The Gymnasium environment template-source.

# Given to the server by EnvStudio, and to a Space by "openenv push". Never put a secret here.
variables:
  GYMNASIUM_KWARGS: "{}"
type: space
port: 8000
# insert: runtime

# "openenv validate" also wants a validation block, with the range of the rewards. Gymnasium states none.
