"""What is worked out from runs: races and their projections, sweeps, tuning, maps and swarms."""
