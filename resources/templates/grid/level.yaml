version: 1

#  S start   G goal   . floor   # wall   ~ hazard   o pick-up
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
