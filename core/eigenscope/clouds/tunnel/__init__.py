"""Tunnels and pipes: centreline, sections, deviations."""
