"""The protocol's messages, generated from proto/ by scripts/generate."""
