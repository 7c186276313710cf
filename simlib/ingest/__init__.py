"""Tables as people save them, to numbers."""
