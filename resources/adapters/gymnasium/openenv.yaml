spec_version: 1
name: "template_name"
type: space
runtime: fastapi
app: gymnasium_server:app
variables:
  GYMNASIUM_SOURCE: "template_name"
