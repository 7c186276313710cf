"""Compiled inner loops: arrays in, arrays out, and no state of their own."""
