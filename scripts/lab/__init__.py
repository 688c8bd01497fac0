"""Tries docker-compose.yml on the real Docker engine, with no image registry: each image that it
names is replaced by a stand-in, made from this machine's programs."""
