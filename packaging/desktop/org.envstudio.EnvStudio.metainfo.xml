<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.envstudio.EnvStudio</id>
  <name>EnvStudio</name>
  <summary>Build, play, check and ship OpenEnv environments</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only AND MIT</project_license>
  <description>
    <p>
      EnvStudio is a desktop studio for reinforcement-learning environments that follow OpenEnv, written in
      Python, in C++ or as a grid level.
    </p>
    <ul>
      <li>Play an environment by hand, and see each saved change replayed</li>
      <li>Check it for the faults that waste a training run</li>
      <li>Score policies and models on it</li>
      <li>Ship it to a Hugging Face Space or a registry</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.envstudio.EnvStudio.desktop</launchable>
  <provides>
    <binary>envstudio</binary>
    <binary>envctl</binary>
    <binary>envhost</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
