"""An interval calibrated by simulation on populations fitted to the dataset."""
