"""Search methods against Optuna and NOMAD, on test functions without epochs."""
