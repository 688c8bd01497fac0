"""Runs the real binary through real faults, under numbered inputs, and checks what came of them."""
