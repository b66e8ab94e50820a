"""Studies, trials, model clients, judges, statistics, charts, reports and the catalogue."""
