"""Reporting to CI services and to pytest. Imports nothing, since pytest loads the plugin at every start."""
