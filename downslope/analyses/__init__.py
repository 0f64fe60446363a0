"""Many races at once: sweeps, tuning, maps of basins, swarms and the league."""
