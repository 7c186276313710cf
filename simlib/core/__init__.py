"""The value types that populations, schemes, learners and metrics share."""
