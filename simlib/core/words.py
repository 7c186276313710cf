"""Counts in prose."""


def count(amount: float, noun: str) -> str:
    return f"{amount:,.0f} {noun}{'' if round(amount) == 1 else 's'}"
