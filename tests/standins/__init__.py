"""Stand-ins on loopback for what no test may reach. The tests beside them check each against real clients."""
