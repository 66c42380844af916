"""OpenMP regions, offloading and GPU code."""
