"""Random and quasi-random numbers, addressed by purpose."""
