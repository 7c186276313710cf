"""Which figures a chapter gets, and how each is drawn."""
