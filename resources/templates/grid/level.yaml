version: 1

#  S start   G goal   . floor   # wall   ~ hazard   o pick-up
#  K key   D door   B box   T target   1 to 9 portals, in pairs
map: |
  S..#.....
  .#.#.##o.
  .#...#...
  .###.#.#.
  .....~.#.
  .~##...#G

# A move gives the reward of the cell that it enters.
rewards:
  step: -0.1
  bump: -0.1 # against a wall or the edge
  pickup: 0.5 # once for each
  hazard: -1.0 # ends the episode
  goal: 1.0 # ends the episode

# Symbols of your own, for the map above:
# tiles:
#   "$": {kind: pickup, reward: 2.0}
#   "m": {kind: hazard, reward: -0.5, ends: false}

# The probability, from 0 to 1, that a move goes sideways instead.
slip: 0.0

# The episode is cut off after this many steps; 0 for no limit.
max_steps: 200

# A language model needs to see the map: all of it, or so many cells around the agent.
# show_map: whole

# For many levels as tasks, replace the map with one of these:
# mazes: {rows: 9, columns: 9, train: 1000, test: 100}
# levels: levels # a folder with train/ and test/, which hold .yaml or .xsb files
